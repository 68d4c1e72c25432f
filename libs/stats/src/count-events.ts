import { Controller } from '@nestjs/common';
import { ProductLiked, ProductUnliked, ProductViewed } from '@openrun/catalog';
import type { EventDefinition, ShopEvent, Transaction } from '@openrun/database';
import { Consumes } from '@openrun/messaging';
import {
  OrderPaid,
  OrderPlaced,
  ProductCancelled,
  ProductOrdered,
  ProductPaid,
  ProductReturned,
} from '@openrun/orders';
import { minuteOf } from './calendar.js';
import { MEASURES, type Figures } from './figures.js';
import { SHOP, Tally } from './stats.entities.js';
import { Sums } from './sums.js';

type Change = Partial<Figures>;
type Effect = (data: unknown) => [subject: string, change: Change][];

/** A product's change is the shop's too, but for what is `productOnly`. */
function ofProduct<Data extends { productId: string }>(
  definition: EventDefinition<Data>,
  changeOf: (data: Data) => Change,
  productOnly?: Change,
): [EventDefinition, Effect] {
  const effect: Effect = (data) => {
    const change = changeOf(data as Data);
    return [
      [(data as Data).productId, { ...change, ...productOnly }],
      [SHOP, change],
    ];
  };
  return [definition, effect];
}

const EFFECTS = new Map<EventDefinition, Effect>([
  ofProduct(ProductViewed, ({ count }) => ({ views: count })),
  ofProduct(ProductLiked, () => ({ likes: 1 })),
  ofProduct(ProductUnliked, () => ({ likes: -1 })),
  ofProduct(ProductOrdered, ({ quantity }) => ({ linesOrdered: 1, unitsOrdered: quantity }), {
    ordersPlaced: 1,
  }),
  ofProduct(ProductPaid, ({ quantity, revenue }) => ({ linesPaid: 1, unitsPaid: quantity, revenue }), {
    ordersPaid: 1,
  }),
  ofProduct(ProductCancelled, ({ quantity, revenue }) => ({ unitsCancelled: quantity, revenue })),
  ofProduct(ProductReturned, ({ quantity, revenue }) => ({ unitsReturned: quantity, revenue })),
  // An order of three products is still one order of the shop.
  [OrderPlaced, () => [[SHOP, { ordersPlaced: 1 }]]],
  [OrderPaid, () => [[SHOP, { ordersPaid: 1 }]]],
]);

/** One statement for a batch. Every effect is an addition, so the order in which events come does not matter. */
@Controller()
export class CountEvents {
  @Consumes('stats', [...EFFECTS.keys()], { restMs: 50 })
  async count(tx: Transaction, events: ShopEvent[]): Promise<void> {
    const tallies = new Sums<Pick<Tally, 'subject' | 'start'>>(
      ({ subject, start }) => `${subject} ${+start}`,
    );
    for (const { definition, time, data } of events) {
      const start = new Date(minuteOf(time.getTime()));
      for (const [subject, change] of EFFECTS.get(definition)!(data)) tallies.add({ subject, start }, change);
    }
    await tx.accumulate(Tally, tallies.inLockOrder(), MEASURES);
  }
}
