import { Currency, type Cell, type WallClock } from '@openrun/spreadsheets';
import type { OrderView } from '../order-view.js';

interface OrderSource {
  order: OrderView;
  clock: WallClock;
}

interface ItemSource extends OrderSource {
  item: OrderView['items'][number];
  sku: string | undefined;
}

type Columns<Source> = Record<string, (source: Source) => Cell>;

const currencies = new Map<string, Currency>();

function amount({ currency }: OrderView, minor: number): number {
  if (!currencies.has(currency)) currencies.set(currency, new Currency(currency));
  return currencies.get(currency)!.toMajor(minor);
}

const identity: Columns<OrderSource> = {
  orderId: ({ order }) => order.id,
  status: ({ order }) => order.status,
  createdAt: ({ order, clock }) => clock.show(new Date(order.createdAt)),
  paidAt: ({ order, clock }) => order.paidAt && clock.show(new Date(order.paidAt)),
  customerId: ({ order }) => order.customerId,
};

const address: Columns<OrderSource> = {
  recipient: ({ order }) => order.shippingAddress?.name,
  phone: ({ order }) => order.shippingAddress?.phone,
  postalCode: ({ order }) => order.shippingAddress?.postalCode,
  addressLine1: ({ order }) => order.shippingAddress?.line1,
  addressLine2: ({ order }) => order.shippingAddress?.line2,
  city: ({ order }) => order.shippingAddress?.city,
  region: ({ order }) => order.shippingAddress?.region,
  country: ({ order }) => order.shippingAddress?.country,
};

export const orderColumns: Columns<OrderSource> = {
  ...identity,
  items: ({ order }) => order.items.map(describeItem).join(' | '),
  currency: ({ order }) => order.currency,
  subtotal: ({ order }) => amount(order, order.subtotal),
  discount: ({ order }) => amount(order, order.discount),
  shippingFee: ({ order }) => amount(order, order.shippingFee),
  total: ({ order }) => amount(order, order.total),
  refundedTotal: ({ order }) => amount(order, order.refundedTotal),
  couponId: ({ order }) => order.couponId,
  ...address,
};

/** The order's totals are left out, since a sum over its rows would count them twice. */
export const itemColumns: Columns<ItemSource> = {
  ...identity,
  productId: ({ item }) => item.productId,
  sku: ({ sku }) => sku,
  name: ({ item }) => item.name,
  currency: ({ order }) => order.currency,
  unitPrice: ({ order, item }) => amount(order, item.unitPrice),
  quantity: ({ item }) => item.quantity,
  discount: ({ order, item }) => amount(order, item.discount),
  cancelledQuantity: ({ item }) => item.cancelledQuantity,
  shippedQuantity: ({ item }) => item.shippedQuantity,
  returnedQuantity: ({ item }) => item.returnedQuantity,
  ...address,
};

function describeItem({ name, quantity, cancelledQuantity }: ItemSource['item']): string {
  return `${name} × ${quantity}${cancelledQuantity > 0 ? ` (${cancelledQuantity} cancelled)` : ''}`;
}
