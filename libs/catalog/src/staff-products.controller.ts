import { Body, Controller, Get, Param, Patch, Post, Query } from '@nestjs/common';
import {
  Caller,
  Idempotent,
  pageOf,
  pageQuery,
  Route,
  type IdempotentRequest,
  type Page,
  type PageQuery,
} from '@openrun/http';
import {
  adjustmentSchema,
  movementSchema,
  newProductSchema,
  productChangesSchema,
  productSchema,
  staffProductQuery,
  type Adjustment,
  type MovementView,
  type NewProduct,
  type ProductChanges,
  type ProductQuery,
  type ProductView,
} from './catalog.schemas.js';
import { ProductSearch } from './product-search.js';
import { Products } from './products.js';
import { Ratings } from './ratings.js';

@Controller('v1/admin/products')
export class StaffProductsController {
  constructor(
    private readonly products: Products,
    private readonly search: ProductSearch,
    private readonly ratings: Ratings,
  ) {}

  @Post()
  @Route('Add a product', { status: 201, returns: productSchema, refusals: { 409: ['sku_taken'] } })
  async create(
    @Body({ schema: newProductSchema }) fields: NewProduct,
    @Caller() staff: Caller,
  ): Promise<ProductView> {
    return this.ratings.presentOne(await this.products.create(fields, staff.id));
  }

  @Get()
  @Route('List or search products, archived ones too', { returns: pageOf(productSchema) })
  list(@Query({ schema: staffProductQuery }) query: ProductQuery): Promise<Page<ProductView>> {
    return this.search.list(query);
  }

  @Get(':id')
  @Route('Read a product, with its exact stock', { returns: productSchema })
  get(@Param('id') id: string): Promise<ProductView> {
    return this.search.get(id);
  }

  @Patch(':id')
  @Route('Change or archive a product', { returns: productSchema, refusals: { 409: ['sku_taken'] } })
  async update(
    @Param('id') id: string,
    @Body({ schema: productChangesSchema }) changes: ProductChanges,
  ): Promise<ProductView> {
    return this.ratings.presentOne(await this.products.update(id, changes));
  }

  @Post(':id/stock-adjustments')
  @Route('Add stock or take some away', {
    status: 201,
    returns: productSchema,
    refusals: { 409: ['out_of_stock'], 422: ['idempotency_key_reused'] },
  })
  async adjustStock(
    @Param('id') id: string,
    @Body({ schema: adjustmentSchema }) adjustment: Adjustment,
    @Caller() staff: Caller,
    @Idempotent() request: IdempotentRequest,
  ): Promise<ProductView> {
    return this.ratings.presentOne(await this.products.adjustStock(id, adjustment, staff.id, request));
  }

  @Get(':id/stock-movements')
  @Route("Read a product's stock ledger, newest first", { returns: pageOf(movementSchema) })
  ledger(
    @Param('id') id: string,
    @Query({ schema: pageQuery }) query: PageQuery,
  ): Promise<Page<MovementView>> {
    return this.search.ledger(id, query);
  }
}
