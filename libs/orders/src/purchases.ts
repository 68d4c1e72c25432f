import type { Product } from '@openrun/catalog';
import type { Sql } from '@openrun/database';
import type { Cart } from './orders.schemas.js';

/** How many units of limited products some customers already have. The products' locks keep it true. */
export class Purchases {
  private readonly units = new Map<string, number>();

  static async load(
    sql: Sql,
    buyers: { customerId: string; cart: Cart }[],
    products: ReadonlyMap<string, Product>,
  ): Promise<Purchases> {
    const purchases = new Purchases();
    const limited = buyers.flatMap(({ customerId, cart }) =>
      cart.items
        .filter(({ productId }) => products.get(productId)?.maxPerCustomer)
        .map(({ productId }) => [productId, customerId]),
    );
    if (limited.length === 0) return purchases;

    const rows = await sql.query<{ productId: string; customerId: string; units: number }>(
      `SELECT product_id AS productId, customer_id AS customerId, quantity - cancelled_quantity AS units
       FROM order_lines FORCE INDEX (buyers) WHERE (product_id, customer_id) IN (?)`,
      [limited],
    );
    for (const { customerId, productId, units } of rows) purchases.add(customerId, productId, units);
    return purchases;
  }

  unitsOf(customerId: string, productId: string): number {
    return this.units.get(`${productId} ${customerId}`) ?? 0;
  }

  add(customerId: string, productId: string, units: number): void {
    this.units.set(`${productId} ${customerId}`, this.unitsOf(customerId, productId) + units);
  }
}
