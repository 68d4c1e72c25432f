import { Controller, Get, Query } from '@nestjs/common';
import { Route } from '@openrun/http';
import { Rankings } from './rankings.js';
import {
  bestSellersQuery,
  bestSellersSchema,
  mostLikedQuery,
  mostLikedSchema,
  type BestSellers,
  type BestSellersQuery,
  type MostLiked,
} from './stats.schemas.js';

@Controller('v1/rankings')
export class RankingsController {
  constructor(private readonly rankings: Rankings) {}

  @Get('best-sellers')
  @Route('List the products that sold the most units', { public: true, returns: bestSellersSchema })
  bestSellers(@Query({ schema: bestSellersQuery }) query: BestSellersQuery): Promise<BestSellers> {
    return this.rankings.bestSellers(query);
  }

  @Get('most-liked')
  @Route('List the products with the most likes', { public: true, returns: mostLikedSchema })
  mostLiked(@Query({ schema: mostLikedQuery }) { limit }: { limit: number }): Promise<MostLiked> {
    return this.rankings.mostLiked(limit);
  }
}
