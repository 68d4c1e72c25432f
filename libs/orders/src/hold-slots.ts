import { groupBy, type Sql } from '@openrun/database';

/**
 * Caps each customer's unpaid orders. An unpaid order occupies a numbered slot under a unique key, so when two
 * instances pick the same slot, one of them reruns and sees it taken.
 */
export class HoldSlots {
  private constructor(
    private readonly taken: Map<string, Set<number>>,
    readonly limit: number,
  ) {}

  static async load(sql: Sql, customerIds: string[], limit: number): Promise<HoldSlots> {
    if (customerIds.length === 0) return new HoldSlots(new Map(), limit);
    const rows = await sql.query<{ customerId: string; slot: number }>(
      `SELECT customer_id AS customerId, hold_slot AS slot FROM orders FORCE INDEX (holds)
       WHERE customer_id IN (?) AND hold_slot IS NOT NULL`,
      [customerIds],
    );
    const byCustomer = [...groupBy(rows, ({ customerId }) => customerId)];
    return new HoldSlots(
      new Map(byCustomer.map(([id, held]) => [id, new Set(held.map(({ slot }) => slot))])),
      limit,
    );
  }

  /** Undefined when the customer has none left. */
  take(customerId: string): number | undefined {
    const taken = this.taken.get(customerId) ?? new Set();
    if (taken.size >= this.limit) return undefined;
    let slot = 0;
    while (taken.has(slot)) slot += 1;
    this.taken.set(customerId, taken.add(slot));
    return slot;
  }
}
