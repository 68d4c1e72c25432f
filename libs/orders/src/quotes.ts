import { Injectable } from '@nestjs/common';
import { Product } from '@openrun/catalog';
import { Coupons } from '@openrun/coupons';
import { Database } from '@openrun/database';
import { Problem } from '@openrun/http';
import { ShopSettings } from '@openrun/settings';
import type { Cart, Quote } from './orders.schemas.js';
import { OrderSettings } from './orders.settings.js';
import { priceCart, type Terms } from './price-cart.js';
import { Purchases } from './purchases.js';

@Injectable()
export class Quotes {
  readonly terms: Terms;

  constructor(
    private readonly database: Database,
    private readonly coupons: Coupons,
    { CURRENCY }: ShopSettings,
    { SHIPPING_FEE, FREE_SHIPPING_FROM }: OrderSettings,
  ) {
    this.terms = {
      currency: CURRENCY,
      shippingFee: SHIPPING_FEE,
      freeShippingFrom: FREE_SHIPPING_FROM ?? null,
    };
  }

  /** What placing the cart would cost just now, or why it would be refused. It holds nothing. */
  async quote(customerId: string, cart: Cart): Promise<Quote> {
    const found = await this.database.find(
      Product,
      cart.items.map(({ productId }) => productId),
    );
    const products = new Map(found.map((product) => [product.id, product]));
    const wallet = await this.coupons.read(this.database, cart.couponId ? [cart.couponId] : []);
    const purchases = await Purchases.load(this.database, [{ customerId, cart }], products);

    const quote = priceCart(cart, customerId, {
      products,
      wallet,
      purchases,
      terms: this.terms,
      now: new Date(),
    });
    if (quote instanceof Problem) throw quote;
    return quote;
  }
}
