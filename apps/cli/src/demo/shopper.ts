import { randomInt, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { unless, type Person } from './shop-client.js';
import type { Product } from './stock-shop.js';

const GIVEN_NAMES = [
  'Minji',
  'Seojun',
  'Hana',
  'Jiho',
  'Yuna',
  'Doyun',
  'Sora',
  'Alex',
  'Maya',
  'Noah',
  'Lena',
];
const FAMILY_NAMES = ['Kim', 'Lee', 'Park', 'Choi', 'Jung', 'Kang', 'Yoon', 'Han', 'Silva', 'Novak'];
const STREETS = ['Maple Street', 'Harbour Road', 'Station Lane', 'Hillside Avenue'];
const CITIES = ['Seoul', 'Busan', 'Incheon', 'Daejeon', 'Jeju'];

const POLL_MS = 250;
const PATIENCE_MS = 120_000;

export interface Order {
  id: string;
  status: string;
}

interface CouponRequest {
  id: string;
  status: 'pending' | 'issued' | 'sold_out';
  couponId?: string;
}

export function anyOf<T>(choices: readonly T[]): T {
  return choices[randomInt(choices.length)]!;
}

/** One made-up customer. They have no email or phone, so that no notice can reach a real person. */
export class Shopper {
  /** Their latest order. */
  order: Order | undefined;
  couponId: string | undefined;
  private couponRequest: CouponRequest | undefined;
  private readonly address = {
    name: `${anyOf(GIVEN_NAMES)} ${anyOf(FAMILY_NAMES)}`,
    line1: `${randomInt(1, 200)} ${anyOf(STREETS)}`,
    city: anyOf(CITIES),
  };

  constructor(private readonly api: Person) {}

  view({ id }: Product): Promise<unknown> {
    return this.api.get(`/v1/products/${id}`);
  }

  like({ id }: Product): Promise<unknown> {
    return this.api.put(`/v1/products/${id}/like`);
  }

  async askForCoupon(campaignId: string): Promise<void> {
    const path = `/v1/coupon-campaigns/${campaignId}/requests`;
    this.couponRequest = await unless(['sold_out'], this.api.post<CouponRequest>(path));
  }

  get isQueuedForCoupon(): boolean {
    return this.couponRequest !== undefined;
  }

  async learnCouponResult(): Promise<void> {
    const path = `/v1/coupon-requests/${this.couponRequest!.id}`;
    const { couponId } = await poll('A coupon request was never decided.', async () => {
      const request = await this.api.get<CouponRequest>(path);
      return request.status === 'pending' ? undefined : request;
    });
    this.couponId = couponId;
  }

  /** Whether they got it. */
  async place({ id }: Product, quantity = 1): Promise<boolean> {
    const cart = {
      items: [{ productId: id, quantity }],
      couponId: this.couponId,
      shippingAddress: this.address,
    };
    const order = await unless(['out_of_stock', 'purchase_limit'], this.api.post<Order>('/v1/orders', cart));
    if (!order) return false;
    this.order = order;
    this.couponId = undefined;
    return true;
  }

  async pay({ firstCardDeclined = false } = {}): Promise<void> {
    const charge = (card: string): Promise<Order> =>
      this.api.post(`/v1/orders/${this.order!.id}/payment`, { paymentKey: `${card}-${randomUUID()}` });
    if (firstCardDeclined) await unless(['payment_declined'], charge('decline'));
    this.order = await charge('card');
  }

  async cancel(reason: string): Promise<void> {
    this.order = await this.api.post(`/v1/orders/${this.order!.id}/cancel`, { reason });
  }

  /** Writes in the room of their order, and returns its id. */
  async ask(text: string): Promise<string> {
    await this.api.put('/v1/me', { name: this.address.name });
    const room = await poll("An order's chat room never opened.", async () => {
      const { items } = await this.api.get<{ items: { id: string; orderId: string }[] }>('/v1/chat/rooms');
      return items.find(({ orderId }) => orderId === this.order!.id);
    });
    await this.api.post(`/v1/chat/rooms/${room.id}/messages`, { text });
    return room.id;
  }
}

async function poll<T>(failure: string, look: () => Promise<T | undefined>): Promise<T> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`${failure} \`openrun pipeline\` shows what is held up.`);
}
