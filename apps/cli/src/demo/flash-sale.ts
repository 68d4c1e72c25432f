import { randomInt } from 'node:crypto';
import type { Person } from './shop-client.js';
import { anyOf, type Shopper } from './shopper.js';
import type { Stage } from './stage.js';
import type { Offer, Product } from './stock-shop.js';

const CANCEL_REASONS = ['Ordered the wrong size', 'Changed my mind', 'Wrong address'];

const CONVERSATIONS = [
  ['Do these run true to size?', 'They run a little small. If they pinch, we will exchange them.'],
  ['When will my pair ship?', 'It leaves the warehouse tomorrow morning.'],
  ['Could you leave the parcel with the concierge?', 'Of course. I have told the carrier.'],
  ['선물 포장도 되나요?', '네, 포장해서 보내 드릴게요.'],
  ['Will this colour come back? My sister missed it.', 'Not this one, but another is coming in spring.'],
] as const;

export interface SaleSize {
  customers: number;
  seconds: number;
}

/** Counted from the answers that customers got, and not from the shop's books. */
export interface SaleOutcome {
  drop: {
    productId: string;
    name: string;
    stock: number;
    sold: number;
    turnedAway: number;
    cancelled: number;
    resold: number;
  };
  coupons: { campaignId: string; quantity: number; asked: number; issued: number };
}

/** The script of the sale. Each calm act takes its share of `seconds`. */
export class FlashSale {
  constructor(
    private readonly stage: Stage,
    private readonly staff: Person,
    private readonly crowd: Shopper[],
    private readonly offer: Offer,
    private readonly seconds: number,
  ) {}

  async play(): Promise<SaleOutcome> {
    await this.browse();
    const coupons = await this.rushForCoupons();
    const { winners, losers } = await this.rushForDrop();
    await this.stage.spread('Checkout', this.seconds * 0.2, winners, (shopper, index) =>
      shopper.pay({ firstCardDeclined: index % 25 === 0 }),
    );
    const doubters = winners.filter((_, index) => index % 12 === 0);
    const resold = await this.cancelAndResell(doubters, losers);
    await this.chat(winners.filter((_, index) => index % 12 === 1));
    await this.ship(winners.filter((_, index) => index % 12 > 7));

    const { id: productId, name, stock } = this.offer.drop;
    const counts = { sold: winners.length, turnedAway: losers.length, cancelled: doubters.length, resold };
    return { drop: { productId, name, stock, ...counts }, coupons };
  }

  private browse(): Promise<void> {
    const { drop } = this.offer;
    return this.stage.spread('Browsing', this.seconds * 0.45, this.crowd, async (shopper, index) => {
      await shopper.view(drop);
      if (index % 3 === 0) await shopper.like(drop);

      const other = this.catchesTheEye();
      if (!other) return;
      await shopper.view(other);
      if (index % 7 === 0) await shopper.like(other);
      if (index % 8 !== 0) return;
      const leavesUnpaid = index % 80 === 40;
      if ((await shopper.place(other, randomInt(1, 4))) && !leavesUnpaid) await shopper.pay();
    });
  }

  private async rushForCoupons(): Promise<SaleOutcome['coupons']> {
    const { id: campaignId, quantity } = this.offer.campaign;
    await this.stage.rush('Coupon rush', this.crowd, (shopper) => shopper.askForCoupon(campaignId));
    const queued = this.crowd.filter(({ isQueuedForCoupon }) => isQueuedForCoupon);
    await this.stage.spread('Coupon results', this.seconds * 0.05, queued, (shopper) =>
      shopper.learnCouponResult(),
    );
    const issued = this.crowd.filter(({ couponId }) => couponId).length;
    return { campaignId, quantity, asked: this.crowd.length, issued };
  }

  private async rushForDrop(): Promise<{ winners: Shopper[]; losers: Shopper[] }> {
    const winners: Shopper[] = [];
    const losers: Shopper[] = [];
    await this.stage.rush('The drop', this.crowd, async (shopper) => {
      const won = await shopper.place(this.offer.drop);
      (won ? winners : losers).push(shopper);
    });
    return { winners, losers };
  }

  /** Each pair that comes back goes to someone who missed out. Returns how many did. */
  private async cancelAndResell(doubters: Shopper[], losers: Shopper[]): Promise<number> {
    let resold = 0;
    await this.stage.spread('Cancels', this.seconds * 0.15, doubters, async (doubter, index) => {
      await doubter.cancel(anyOf(CANCEL_REASONS));
      const next = losers[index];
      await next?.view(this.offer.drop);
      if (!(await next?.place(this.offer.drop))) return;
      await next?.pay();
      resold += 1;
    });
    return resold;
  }

  /** Some questions are left in the inbox, for whoever is trying the console. */
  private chat(buyers: Shopper[]): Promise<void> {
    return this.stage.spread('Chat', this.seconds * 0.1, buyers, async (buyer, index) => {
      const [question, text] = CONVERSATIONS[index % CONVERSATIONS.length]!;
      const roomId = await buyer.ask(question);
      if (index % 4 !== 0) await this.staff.post(`/v1/chat/rooms/${roomId}/messages`, { text });
    });
  }

  private ship(buyers: Shopper[]): Promise<void> {
    return this.stage.spread('Shipping', this.seconds * 0.05, buyers, ({ order }) =>
      this.staff.post(`/v1/admin/orders/${order!.id}/shipments`, {
        carrier: 'Demo Post',
        trackingNumber: String(randomInt(1e11, 1e12)),
      }),
    );
  }

  /** The square favours the start of the range, as real attention does. */
  private catchesTheEye(): Product | undefined {
    const { range } = this.offer;
    return range[Math.floor(Math.random() ** 2 * range.length)];
  }
}
