import { Controller } from '@nestjs/common';
import { isEvent, type EventOf, type Transaction } from '@openrun/database';
import { Consumes } from '@openrun/messaging';
import { ProductCancelled, ProductOrdered, ProductPaid, ProductReturned } from '@openrun/orders';
import { MEASURES, NOTHING } from './figures.js';
import { ProductTotal } from './stats.entities.js';

@Controller()
export class CountEvents {
  @Consumes('stats', [ProductOrdered, ProductPaid, ProductCancelled, ProductReturned])
  async count(tx: Transaction, events: EventOf<typeof ProductOrdered>[]): Promise<void> {
    const rows = new Map<string, ProductTotal>();
    for (const event of events) {
      const { productId, quantity, revenue } = event.data;
      const row = rows.get(productId) ?? { productId, ...NOTHING };
      rows.set(productId, row);
      row.revenue += revenue;
      if (event.definition === ProductOrdered) {
        row.ordersPlaced += 1;
        row.unitsOrdered += quantity;
      } else if (event.definition === ProductPaid) {
        row.ordersPaid += 1;
        row.unitsPaid += quantity;
      } else if (isEvent(event, ProductCancelled)) row.unitsCancelled += quantity;
      else row.unitsReturned += quantity;
    }
    const inKeyOrder = [...rows.keys()].sort().map((id) => rows.get(id)!);
    await tx.accumulate(ProductTotal, inKeyOrder, MEASURES);
  }
}
