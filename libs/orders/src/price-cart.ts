import { isOnSale, type Product } from '@openrun/catalog';
import type { CouponWallet } from '@openrun/coupons';
import { Problem } from '@openrun/http';
import { allocateDiscount } from './money.js';
import type { Units } from './order-rules.js';
import type { Cart, Quote } from './orders.schemas.js';
import type { Purchases } from './purchases.js';

/** All that a price depends on. Placing reads it under lock, and a quote without. */
export interface Market {
  products: ReadonlyMap<string, Product>;
  wallet: Pick<CouponWallet, 'discountFor'>;
  purchases: Pick<Purchases, 'unitsOf'>;
  terms: Terms;
  now: Date;
}

export interface Terms {
  currency: string;
  shippingFee: number;
  freeShippingFrom: number | null;
}

export function priceCart(cart: Cart, customerId: string, market: Market): Quote | Problem {
  const items: Quote['items'] = [];
  for (const units of cart.items) {
    const product = availableProduct(units, customerId, market);
    if (product instanceof Problem) return product;
    items.push({
      productId: product.id,
      name: product.name,
      unitPrice: product.price,
      quantity: units.quantity,
      discount: 0,
    });
  }

  const amounts = items.map(({ unitPrice, quantity }) => unitPrice * quantity);
  const subtotal = amounts.reduce((sum, amount) => sum + amount, 0);
  const discount = cart.couponId
    ? market.wallet.discountFor(cart.couponId, customerId, subtotal, market.now)
    : 0;
  if (discount instanceof Problem) return discount;
  if (discount > 0)
    allocateDiscount(discount, amounts).forEach((share, index) => (items[index]!.discount = share));

  const { currency, freeShippingFrom } = market.terms;
  const shippingFee =
    freeShippingFrom !== null && subtotal >= freeShippingFrom ? 0 : market.terms.shippingFee;
  const total = subtotal - discount + shippingFee;
  if ((cart.expectedTotal ?? total) !== total) {
    return new Problem(409, 'price_changed', `The total is now ${total}, not ${cart.expectedTotal}.`, {
      total,
    });
  }
  return { items, currency, subtotal, discount, shippingFee, total };
}

function availableProduct(
  { productId, quantity }: Units,
  customerId: string,
  market: Market,
): Product | Problem {
  const product = market.products.get(productId);
  if (!product)
    return new Problem(404, 'product_not_found', `There is no product ${productId}.`, { productId });

  const { name, stock, maxPerCustomer } = product;
  if (!isOnSale(product, market.now))
    return new Problem(409, 'not_on_sale', `"${name}" is not on sale now.`, { productId });
  if (maxPerCustomer !== null) {
    const available = Math.max(0, maxPerCustomer - market.purchases.unitsOf(customerId, productId));
    if (quantity > available) {
      const detail = `"${name}" is limited to ${maxPerCustomer} for each customer, and you may order ${available} more.`;
      return new Problem(409, 'purchase_limit', detail, { productId, available });
    }
  }
  if (quantity > stock) {
    const detail = stock === 0 ? `"${name}" is sold out.` : `Only ${stock} of "${name}" are left.`;
    return new Problem(409, 'out_of_stock', detail, { productId, available: stock });
  }
  return product;
}
