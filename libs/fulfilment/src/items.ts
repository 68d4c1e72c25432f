import { groupBy, type Sql } from '@openrun/database';
import { OrderLine, type Units } from '@openrun/orders';
import { z } from 'zod';

export const itemsSchema = z.array(z.object({ productId: z.string(), name: z.string(), quantity: z.int() }));

export function countOf(lines: Units[]): number {
  return lines.reduce((sum, { quantity }) => sum + quantity, 0);
}

/** One entry for each product, with nothing but its id and quantity. */
export function unitsOf(lines: Units[]): Units[] {
  return Array.from(
    groupBy(lines, ({ productId }) => productId),
    ([productId, parts]) => ({ productId, quantity: countOf(parts) }),
  );
}

/** Shows lines under the names, and in the sequence, that their order has. */
export class ItemNames {
  private constructor(private readonly orderLines: Map<string, OrderLine[]>) {}

  static async load(sql: Sql, owners: { orderId: string }[]): Promise<ItemNames> {
    const lines = await sql.find(
      OrderLine,
      owners.map(({ orderId }) => orderId),
    );
    return new ItemNames(groupBy(lines, ({ orderId }) => orderId));
  }

  itemsOf(orderId: string, lines: Units[]): z.output<typeof itemsSchema> {
    const byProduct = groupBy(lines, ({ productId }) => productId);
    return this.orderLines
      .get(orderId)!
      .filter(({ productId }) => byProduct.has(productId))
      .map(({ productId, name }) => ({ productId, name, quantity: countOf(byProduct.get(productId)!) }));
  }
}
