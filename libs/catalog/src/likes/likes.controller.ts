import { Controller, Delete, Get, Param, Put, Query } from '@nestjs/common';
import { Database } from '@openrun/database';
import { Caller, id, pageOf, pageQuery, Route, time, toPage, type Page } from '@openrun/http';
import { z } from 'zod';
import { productSchema } from '../catalog.schemas.js';
import { Product } from '../product.entity.js';
import { Ratings } from '../ratings.js';
import { Like } from './like.entity.js';
import { SetLikes } from './set-likes.js';

const likeQuery = pageQuery.extend({
  productId: id.optional().describe('Just this product, to learn whether the caller likes it.'),
});

const likeSchema = z
  .object({ productId: z.string(), likedAt: time, product: productSchema })
  .meta({ id: 'Like' });

@Controller('v1')
export class LikesController {
  constructor(
    private readonly likes: SetLikes,
    private readonly database: Database,
    private readonly ratings: Ratings,
  ) {}

  @Put('products/:id/like')
  @Route('Like a product; repeatable', { status: 204 })
  like(@Caller() caller: Caller, @Param('id') productId: string): Promise<void> {
    return this.likes.set({ customerId: caller.id, productId, liked: true });
  }

  @Delete('products/:id/like')
  @Route('Take a like back; repeatable', { status: 204 })
  unlike(@Caller() caller: Caller, @Param('id') productId: string): Promise<void> {
    return this.likes.set({ customerId: caller.id, productId, liked: false });
  }

  @Get('me/likes')
  @Route("List the caller's likes, newest first, without archived products", { returns: pageOf(likeSchema) })
  async list(
    @Caller() caller: Caller,
    @Query({ schema: likeQuery }) { limit, cursor, productId }: z.output<typeof likeQuery>,
  ): Promise<Page<z.output<typeof likeSchema>>> {
    const rows = await this.database.select(
      Like,
      `JOIN products ON products.id = product_id
       WHERE customer_id = ? AND like_id IS NOT NULL AND NOT archived
         ${cursor ? 'AND like_id < ?' : ''} ${productId ? 'AND product_id = ?' : ''}
       ORDER BY like_id DESC LIMIT ?`,
      [caller.id, cursor?.[0], productId, limit + 1].filter((value) => value !== undefined),
    );
    const { items, nextCursor } = toPage(rows, limit, ({ likeId }) => [likeId!]);
    const found = await this.database.find(
      Product,
      items.map((like) => like.productId),
    );
    const products = new Map((await this.ratings.present(found)).map((product) => [product.id, product]));
    return {
      items: items.map((like) => ({
        productId: like.productId,
        likedAt: like.likedAt!.toISOString(),
        product: products.get(like.productId)!,
      })),
      nextCursor,
    };
  }
}
