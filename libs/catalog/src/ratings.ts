import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '@openrun/database';
import { toProductView, type ProductView } from './catalog.schemas.js';
import { ProductRating, type Product } from './product.entity.js';

@Injectable()
export class Ratings {
  constructor(private readonly database: Database) {}

  /** Adds to the count and the sum of each product's ratings; negative to take one back. */
  add(tx: Transaction, changes: ProductRating[]): Promise<void> {
    const inLockOrder = changes
      .filter(({ count, sum }) => count !== 0 || sum !== 0)
      .sort((a, b) => (a.productId < b.productId ? -1 : 1));
    return tx.accumulate(ProductRating, inLockOrder, ['count', 'sum']);
  }

  /** The products as the API shows them, with their ratings. */
  async present(products: Product[]): Promise<ProductView[]> {
    const rows = await this.database.find(
      ProductRating,
      products.map(({ id }) => id),
    );
    const ratings = new Map(rows.map((rating) => [rating.productId, rating]));
    return products.map((product) => toProductView(product, ratings.get(product.id)));
  }

  async presentOne(product: Product): Promise<ProductView> {
    return (await this.present([product]))[0]!;
  }
}
