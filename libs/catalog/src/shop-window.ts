import { Injectable } from '@nestjs/common';
import { AfterCommit, Database, type EventOf } from '@openrun/database';
import { notFound, type Page } from '@openrun/http';
import { LRUCache } from 'lru-cache';
import { ProductEdited, ProductsImported } from './catalog.events.js';
import type { ProductQuery, ProductView } from './catalog.schemas.js';
import { ProductSearch } from './product-search.js';
import { Product } from './product.entity.js';
import { Ratings } from './ratings.js';

const MAX_AGE_MS = 1000;

/** What customers see of the catalog: up to a second old, so that a rush on a product is one read a second. */
@Injectable()
export class ShopWindow {
  private readonly products = new LRUCache<string, Promise<ProductView>>({ max: 10_000, ttl: MAX_AGE_MS });
  private readonly pages = new LRUCache<string, Promise<Page<ProductView>>>({ max: 200, ttl: MAX_AGE_MS });

  constructor(
    private readonly database: Database,
    private readonly search: ProductSearch,
    private readonly ratings: Ratings,
  ) {}

  get(id: string): Promise<ProductView> {
    return cached(this.products, id, async () => {
      const [product] = await this.database.find(Product, [id]);
      if (!product || product.archived) throw notFound('product');
      return this.ratings.presentOne(product);
    });
  }

  list(query: ProductQuery): Promise<Page<ProductView>> {
    return cached(this.pages, JSON.stringify(query), () => this.search.list({ ...query, archived: false }));
  }

  /** Staff see their own edit at once, on this instance. */
  @AfterCommit(ProductEdited)
  forget(events: EventOf<typeof ProductEdited>[]): void {
    for (const { data } of events) this.products.delete(data.productId);
    this.pages.clear();
  }

  @AfterCommit(ProductsImported)
  forgetAll(): void {
    this.products.clear();
    this.pages.clear();
  }
}

/** The promise is what is kept, so readers that arrive together share one query. */
function cached<Value>(
  cache: LRUCache<string, Promise<Value>>,
  key: string,
  load: () => Promise<Value>,
): Promise<Value> {
  let value = cache.get(key);
  if (!value) cache.set(key, (value = load()));
  return value;
}
