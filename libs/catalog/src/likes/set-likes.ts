import { Injectable } from '@nestjs/common';
import {
  BeforeCommit,
  newId,
  Transactions,
  type EventOf,
  type Outcome,
  type Transaction,
} from '@openrun/database';
import { CustomerErased, notFound } from '@openrun/http';
import type { Traced } from '@openrun/telemetry';
import { Product } from '../product.entity.js';
import { Like } from './like.entity.js';
import { ProductLiked, ProductUnliked } from './like.events.js';

interface SetLike extends Traced {
  customerId: string;
  productId: string;
  liked: boolean;
}

/** Only the customer's own row is locked, so likes never wait for the buyers of a product, nor hold them up. */
@Injectable()
export class SetLikes {
  private readonly group = this.transactions.group('set_likes', (tx, commands: SetLike[]) =>
    this.setAll(tx, commands),
  );

  constructor(private readonly transactions: Transactions) {}

  set(command: SetLike): Promise<void> {
    return this.group.submit(command);
  }

  @BeforeCommit(CustomerErased)
  async erase(tx: Transaction, events: EventOf<typeof CustomerErased>[]): Promise<void> {
    const customerIds = events.map(({ data }) => data.customerId);
    const rows = await tx.find(Like, customerIds, 'FOR UPDATE');
    if (rows.length === 0) return;
    // Just the rows that were read: one that has appeared since must not go without its event.
    await tx.execute(
      'DELETE product_likes FROM product_likes FORCE INDEX (PRIMARY) WHERE (customer_id, product_id) IN (?)',
      [primaryKeysOf(rows)],
    );
    for (const { productId, likeId } of rows) if (likeId) tx.publish(ProductUnliked, { productId });
  }

  private async setAll(tx: Transaction, commands: SetLike[]): Promise<Outcome<void>[]> {
    const found = await tx.find(
      Product,
      commands.map(({ productId }) => productId),
    );
    const products = new Map(found.map((product) => [product.id, product]));

    // Of one customer's commands for one product, the last decides.
    const wishes = new Map<string, SetLike>();
    const outcomes = commands.map((command) => {
      const product = products.get(command.productId);
      if (!product || (product.archived && command.liked)) return notFound('product');
      wishes.set(keyOf(command), command);
      return undefined;
    });

    const changed: Like[] = [];
    for (const row of await lockLikes(tx, wishes)) {
      const wish = wishes.get(keyOf(row))!;
      if (wish.liked === (row.likeId !== null)) continue;
      changed.push({ ...row, likeId: wish.liked ? newId() : null, likedAt: wish.liked ? new Date() : null });
      tx.publish(wish.liked ? ProductLiked : ProductUnliked, { productId: row.productId }, wish);
    }
    await tx.upsert(Like, changed, ['likeId', 'likedAt']);
    return outcomes;
  }
}

function keyOf({ customerId, productId }: SetLike | Like): string {
  return `${customerId}\0${productId}`;
}

/** `FOR UPDATE` cannot lock a row that is not there. An upsert that changes nothing locks it either way. */
async function lockLikes(tx: Transaction, wishes: Map<string, SetLike>): Promise<Like[]> {
  if (wishes.size === 0) return [];
  const blanks = [...wishes.keys()].sort().map((key) => {
    const { customerId, productId } = wishes.get(key)!;
    return { customerId, productId, likeId: null, likedAt: null };
  });
  await tx.upsert(Like, blanks, ['productId']);
  return tx.select(Like, 'WHERE (customer_id, product_id) IN (?)', [primaryKeysOf(blanks)]);
}

function primaryKeysOf(rows: Like[]): string[][] {
  return rows.map(({ customerId, productId }) => [customerId, productId]);
}
