import { Controller, Get, Param } from '@nestjs/common';
import { Product } from '@openrun/catalog';
import { Database } from '@openrun/database';
import { notFound, Route } from '@openrun/http';
import { figuresSchema, NOTHING, type Figures } from './figures.js';
import { ProductTotal } from './stats.entities.js';

@Controller('v1/admin/stats')
export class StatsController {
  constructor(private readonly database: Database) {}

  @Get('products/:id')
  @Route("Read a product's lifetime figures", { returns: figuresSchema })
  async product(@Param('id') id: string): Promise<Figures> {
    const [total] = await this.database.find(ProductTotal, [id]);
    if (!total && (await this.database.find(Product, [id])).length === 0) throw notFound('product');
    return figuresSchema.parse(total ?? NOTHING);
  }
}
