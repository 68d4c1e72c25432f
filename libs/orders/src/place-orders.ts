import { Injectable } from '@nestjs/common';
import { Shelf } from '@openrun/catalog';
import { Coupons } from '@openrun/coupons';
import { newId, Transactions, type Outcome, type Transaction } from '@openrun/database';
import { IdempotencyKeys, Problem, type IdempotentRequest } from '@openrun/http';
import type { Traced } from '@openrun/telemetry';
import { announcePlacement } from './announce.js';
import { HoldSlots } from './hold-slots.js';
import { restate } from './order-rules.js';
import { toOrderView, type OrderView } from './order-view.js';
import { Order, OrderLine, type OrderWithLines } from './order.entities.js';
import { Orders } from './orders.js';
import type { Cart, Quote } from './orders.schemas.js';
import { OrderSettings } from './orders.settings.js';
import { priceCart } from './price-cart.js';
import { Purchases } from './purchases.js';
import { Quotes } from './quotes.js';

export interface PlaceOrder extends Traced {
  customerId: string;
  cart: Cart;
  request: IdempotentRequest;
}

@Injectable()
export class PlaceOrders {
  private readonly group = this.transactions.group('place orders', (tx, commands: PlaceOrder[]) =>
    this.placeAll(tx, commands),
  );
  /** A guess from the last group. Buyers' slots are read in the first trip, but not for a crowd that is too late. */
  private selling = true;

  constructor(
    private readonly transactions: Transactions,
    private readonly coupons: Coupons,
    private readonly orders: Orders,
    private readonly quotes: Quotes,
    private readonly settings: OrderSettings,
  ) {}

  place(command: PlaceOrder): Promise<OrderView> {
    return this.group.submit(command);
  }

  private async placeAll(tx: Transaction, commands: PlaceOrder[]): Promise<Outcome<OrderView>[]> {
    const [shelf, wallet, keys, earlySlots] = await Promise.all([
      Shelf.lock(
        tx,
        commands.flatMap(({ cart }) => cart.items.map(({ productId }) => productId)),
      ),
      this.coupons.lock(
        tx,
        commands.flatMap(({ cart }) => cart.couponId ?? []),
      ),
      IdempotencyKeys.load(
        tx,
        commands.map(({ request }) => request),
      ),
      this.selling ? this.slotsOf(tx, commands) : undefined,
    ]);
    const hopeful = commands.filter(({ cart }) =>
      cart.items.every(({ productId }) => shelf.products.get(productId)?.stock),
    );
    this.selling = hopeful.length > 0;
    const [purchases, slots] = await Promise.all([
      Purchases.load(tx, commands, shelf.products),
      earlySlots ?? this.slotsOf(tx, hopeful),
    ]);
    const market = { products: shelf.products, wallet, purchases, terms: this.quotes.terms, now: new Date() };

    // In order of arrival, each command sees what those before it took.
    const placed: OrderWithLines[] = [];
    const outcomes = commands.map((command): string | Problem => {
      const { customerId, cart, request } = command;
      const earlier = keys.recall(request);
      if (earlier !== undefined) return earlier;
      const quote = priceCart(cart, customerId, market);
      if (quote instanceof Problem) return quote;
      const slot = quote.total > 0 ? slots.take(customerId) : null;
      if (slot === undefined) {
        return new Problem(
          409,
          'too_many_open_orders',
          `You have ${slots.limit} unpaid orders. Pay or cancel one first.`,
        );
      }

      const order = this.draft(command, quote, slot, market.now);
      for (const { productId, quantity } of cart.items) {
        shelf.move(productId, -quantity, { kind: 'order', reference: order.id });
        purchases.add(customerId, productId, quantity);
      }
      if (cart.couponId) wallet.use(cart.couponId, order.id);
      keys.remember(request, order.id);
      announcePlacement(tx, order, command);
      placed.push(order);
      return order.id;
    });

    await shelf.save();
    await wallet.save(tx);
    await tx.insert(Order, placed);
    await tx.insert(
      OrderLine,
      placed.flatMap(({ lines }) => lines),
    );
    await keys.save();
    return this.answer(tx, outcomes, placed);
  }

  private slotsOf(tx: Transaction, commands: PlaceOrder[]): Promise<HoldSlots> {
    const customerIds = commands.map(({ customerId }) => customerId);
    return HoldSlots.load(tx, customerIds, this.settings.OPEN_ORDERS_MAX);
  }

  private draft(
    { customerId, cart }: PlaceOrder,
    quote: Quote,
    holdSlot: number | null,
    now: Date,
  ): OrderWithLines {
    const id = newId();
    const order: OrderWithLines = {
      id,
      customerId,
      status: 'pending_payment',
      currency: quote.currency,
      subtotal: quote.subtotal,
      discount: quote.discount,
      shippingFee: quote.shippingFee,
      total: quote.total,
      couponId: cart.couponId ?? null,
      shippingAddress: cart.shippingAddress ?? null,
      holdSlot,
      expiresAt: new Date(now.getTime() + this.settings.ORDER_HOLD_MINUTES * 60_000),
      paymentId: null,
      paidAmount: 0,
      refundAmount: 0,
      paidAt: null,
      createdAt: now,
      lines: quote.items.map(({ productId, name, unitPrice, quantity, discount }, position) => ({
        orderId: id,
        position,
        productId,
        customerId,
        name,
        unitPrice,
        quantity,
        discount,
        cancelledQuantity: 0,
        shippedQuantity: 0,
        deliveredQuantity: 0,
        returnedQuantity: 0,
      })),
    };
    restate(order, now);
    return order;
  }

  /** A repeated request gets its order as it stands now. */
  private async answer(
    tx: Transaction,
    outcomes: (string | Problem)[],
    placed: OrderWithLines[],
  ): Promise<Outcome<OrderView>[]> {
    const fresh = new Map(placed.map((order) => [order.id, toOrderView(order, [])]));
    const repeatedIds = outcomes.filter(
      (outcome): outcome is string => typeof outcome === 'string' && !fresh.has(outcome),
    );
    const repeated = await this.orders.present(tx, [...(await this.orders.find(tx, repeatedIds)).values()]);
    return outcomes.map((outcome) =>
      outcome instanceof Problem ? outcome : (fresh.get(outcome) ?? repeated.get(outcome)!),
    );
  }
}
