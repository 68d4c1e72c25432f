import type { Transaction } from '@openrun/database';
import { Product } from './product.entity.js';
import { StockMovement, type MovementCause } from './stock-movement.entity.js';

/** Locked products, and the only way to change their stock: each move is also a line of the ledger. */
export class Shelf {
  private readonly movements: Omit<StockMovement, 'id'>[] = [];
  private readonly moved = new Set<Product>();

  constructor(
    private readonly tx: Transaction,
    readonly products: ReadonlyMap<string, Product>,
  ) {}

  static async lock(tx: Transaction, productIds: Iterable<string>): Promise<Shelf> {
    return new Shelf(tx, await tx.lock(Product, productIds));
  }

  /** The caller has checked that there is enough. Later decisions in the same transaction see the new stock. */
  move(productId: string, delta: number, { kind, reference, note }: MovementCause): void {
    if (delta === 0) return;
    const product = this.products.get(productId)!;
    product.stock += delta;
    this.moved.add(product);
    this.movements.push({ productId, delta, kind, reference, note: note ?? null, createdAt: new Date() });
  }

  async save(): Promise<void> {
    await this.tx.upsert(Product, [...this.moved], ['stock']);
    await this.saveLedger();
  }

  /** In place of `save`, for a caller that writes the products' rows itself, stock included. */
  async saveLedger(): Promise<void> {
    await this.tx.insert(StockMovement, this.movements.splice(0));
    this.moved.clear();
  }
}
