import { Controller, Get, Param, Query } from '@nestjs/common';
import { pageOf, Route, type Page } from '@openrun/http';
import { productQuery, productSchema, type ProductQuery, type ProductView } from './catalog.schemas.js';
import { ShopWindow } from './shop-window.js';
import { ViewCounter } from './views/view-counter.js';

@Controller('v1/products')
export class ProductsController {
  constructor(
    private readonly window: ShopWindow,
    private readonly views: ViewCounter,
  ) {}

  @Get()
  @Route('List or search products, as of up to a second ago', {
    public: true,
    returns: pageOf(productSchema),
  })
  list(@Query({ schema: productQuery }) query: ProductQuery): Promise<Page<ProductView>> {
    return this.window.list(query);
  }

  @Get(':id')
  @Route('Read a product, as of up to a second ago, and count a view', {
    public: true,
    returns: productSchema,
  })
  async get(@Param('id') id: string): Promise<ProductView> {
    const product = await this.window.get(id);
    this.views.count(product.id);
    return product;
  }
}
