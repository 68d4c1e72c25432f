import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { eventually, ok, Shop, type Answer, type Client } from '../support/index.js';

const FEE = 2500;
const TRACKING = { carrier: 'Hanjin', trackingNumber: '42' };

/** Where the server keeps counts, the model follows each unit, and it shares no code with the server. */
interface Unit {
  line: number;
  at: 'shop' | 'cancelled' | 'van' | 'home' | 'claimed' | 'returned';
  shipped?: boolean;
  delivered?: boolean;
  windowClosed?: boolean;
}

/** Nothing for a refusal. Otherwise what to do with the answer. */
type Prediction = false | ((body: any) => void);

class Model {
  readonly units: Unit[];
  readonly parcels: { id: string; units: Unit[]; arrived?: boolean }[] = [];
  readonly claims: { id: string; type: string; status: string; units: Unit[] }[] = [];
  readonly stock: number[];
  paid: number | undefined;
  expired = false;

  constructor(readonly lines: { quantity: number; spare: number; value: number }[]) {
    this.units = lines.flatMap(({ quantity }, line) =>
      Array.from({ length: quantity }, (): Unit => ({ line, at: 'shop' })),
    );
    this.stock = lines.map(({ spare }) => spare);
  }

  count(line: number, test: (unit: Unit) => unknown) {
    return this.units.filter((unit) => unit.line === line && test(unit)).length;
  }

  get status() {
    const live = this.units.filter(({ at }) => at !== 'cancelled');
    if (live.length === 0) return this.expired ? 'expired' : 'cancelled';
    if (this.paid === undefined) return 'pending_payment';
    if (live.every(({ delivered }) => delivered)) return 'delivered';
    return live.some(({ shipped }) => shipped) ? 'shipped' : 'paid';
  }

  worth(line: number) {
    const { value, quantity } = this.lines[line]!;
    return (
      value -
      Math.floor((value * this.count(line, ({ at }) => at === 'cancelled' || at === 'returned')) / quantity)
    );
  }

  get cost() {
    if (this.units.every(({ at }) => at === 'cancelled')) return 0;
    return this.lines.reduce((sum, _, line) => sum + this.worth(line), FEE);
  }

  get refunded() {
    return this.paid === undefined ? 0 : this.paid - this.cost;
  }

  /** That many of each line, or all without `wanted`. Nothing if there are too few. */
  pick(at: Unit['at'], wanted?: number[]) {
    const found = this.units.filter((unit) => unit.at === at && !unit.windowClosed);
    const picked =
      wanted?.flatMap((count, line) => found.filter((unit) => unit.line === line).slice(0, count)) ?? found;
    const enough = wanted ? picked.length === wanted.reduce((a, b) => a + b) : picked.length > 0;
    return enough && picked;
  }

  put(units: Unit[], changes: Partial<Unit>, stockChange = 0) {
    for (const unit of units) {
      Object.assign(unit, changes);
      this.stock[unit.line]! += stockChange;
    }
  }

  /** A move that takes the order further. By chance alone, few lives would reach a claim's last steps. */
  onward(choice: number): { name: string; target: number } | undefined {
    if (this.status === 'pending_payment') return { name: 'pay', target: 0 };
    const [claim] = this.openClaims;
    if (claim) {
      const afterApproval = choice % 2 ? 'book-pickup' : 'receive';
      const steps = { requested: 'approve', approved: afterApproval, received: 'ship-replacement' };
      return { name: steps[claim.status] ?? 'receive', target: 0 };
    }
    const [unit] = this.pick('home') || [];
    if (unit) return { name: choice % 3 ? 'exchange' : 'return', target: unit.line };
    const parcel = this.parcels.findIndex(({ arrived }) => !arrived);
    if (parcel >= 0) return { name: 'deliver', target: parcel };
    const [unsent] = this.pick('shop') || [];
    return unsent && { name: 'ship', target: unsent.line };
  }

  get openClaims() {
    return this.claims.filter(({ status }) => !['completed', 'rejected', 'withdrawn'].includes(status));
  }

  pay(): Prediction {
    return this.status === 'pending_payment' && (() => (this.paid = this.cost));
  }

  cancel(wanted?: number[]): Prediction {
    const units = this.pick('shop', wanted);
    return units && (() => this.put(units, { at: 'cancelled' }, +1));
  }

  ship(wanted?: number[]): Prediction {
    const units = this.paid !== undefined && this.pick('shop', wanted);
    return units && (({ id }) => this.send(id, units));
  }

  send(id: string, units: Unit[]) {
    this.put(units, { at: 'van', shipped: true, windowClosed: false });
    this.parcels.push({ id, units });
  }

  deliver(parcel: Model['parcels'][number]): Prediction {
    return () => {
      if (!parcel.arrived) this.put(parcel.units, { at: 'home', delivered: true });
      parcel.arrived = true;
    };
  }

  claim(type: string, wanted: number[]): Prediction {
    const units = this.pick('home', wanted);
    if (!units) return false;
    return ({ id }) => {
      this.put(units, { at: 'claimed' });
      this.claims.push({ id, type, status: 'requested', units });
    };
  }

  step(claim: Model['claims'][number], name: string, restock: boolean): Prediction {
    const { status, units } = claim;
    const exchange = claim.type === 'exchange';
    const awaited = status === 'approved' || status === 'pickup_booked';
    const becomes = (next: string, from: boolean, effect: (body: any) => void = () => {}): Prediction => {
      if (status === next) return () => {};
      if (!from) return false;
      return (body) => {
        claim.status = next;
        effect(body);
      };
    };

    switch (name) {
      case 'approve': {
        const stocked = this.stock.every(
          (stock, line) => stock >= this.count(line, (unit) => units.includes(unit)),
        );
        return becomes('approved', status === 'requested' && (!exchange || stocked), () =>
          this.put(units, {}, exchange ? -1 : 0),
        );
      }
      case 'book-pickup':
        return becomes('pickup_booked', awaited);
      case 'receive':
        return becomes(exchange ? 'received' : 'completed', awaited, () =>
          this.put(units, exchange ? {} : { at: 'returned' }, restock ? +1 : 0),
        );
      case 'ship-replacement':
        return (
          exchange &&
          becomes('completed', status === 'received', (body) => this.send(body.replacementShipmentId, units))
        );
      default:
        return becomes(name === 'reject' ? 'rejected' : 'withdrawn', awaited || status === 'requested', () =>
          this.put(units, { at: 'home' }, exchange && awaited ? +1 : 0),
        );
    }
  }
}

const WEIGHTS = {
  onward: 30,
  pay: 1,
  cancel: 3,
  expire: 1,
  ship: 3,
  deliver: 3,
  wait: 1,
  return: 3,
  exchange: 2,
  approve: 2,
  'book-pickup': 2,
  receive: 2,
  'ship-replacement': 2,
  reject: 2,
  withdraw: 2,
};

const moves = fc.record({
  name: fc.oneof(
    ...Object.entries(WEIGHTS).map(([name, weight]) => ({ arbitrary: fc.constant(name), weight })),
  ),
  /** Which line, parcel or claim. */
  target: fc.nat(11),
  size: fc.constantFrom('one', 'one', 'one', 'two', 'each', 'all'),
  twice: fc.boolean(),
});

const lives = fc.record({
  lines: fc.array(
    fc.record({
      price: fc.integer({ min: 1000, max: 9999 }),
      quantity: fc.integer({ min: 1, max: 5 }),
      spare: fc.nat(3),
    }),
    { minLength: 1, maxLength: 3 },
  ),
  /** What befalls the order while it is still unpaid. */
  opening: fc.constantFrom('pay', 'pay', 'pay', 'cancel', 'ship', 'expire'),
  moves: fc.array(moves, { minLength: 20, maxLength: 80, size: 'max' }),
});

type Life = typeof lives extends fc.Arbitrary<infer Value> ? Value : never;

let shop: Shop;
beforeAll(async () => {
  shop = await Shop.open({ SHIPPING_FEE: FEE });
});
afterAll(() => shop.close());

/** 997 off, which divides evenly among nothing. */
async function couponFor(buyer: Client) {
  const campaign = await ok(
    shop.staff.post('/v1/admin/coupon-campaigns', {
      name: 'Welcome',
      quantity: 1,
      discount: { type: 'fixed', amount: 997 },
    }),
  );
  const { id } = await ok(buyer.post(`/v1/coupon-campaigns/${campaign.id}/requests`));
  return eventually(async () => {
    const { couponId } = await ok(buyer.get(`/v1/coupon-requests/${id}`));
    expect(couponId).toEqual(expect.any(String));
    return couponId;
  });
}

/** Lives one life, and resolves to a check of what must follow once events and refunds have gone through. */
async function live(life: Life, seen: Set<string>) {
  const { staff } = shop;
  const buyer = shop.customer();
  const products = await Promise.all(
    life.lines.map(({ price, quantity, spare }) => shop.addProduct({ price, stock: quantity + spare })),
  );
  const itemsOf = (counts?: number[]) =>
    counts
      ?.map((quantity, line) => ({ productId: products[line].id, quantity }))
      .filter(({ quantity }) => quantity > 0);
  const order = await ok(
    buyer.post('/v1/orders', {
      items: itemsOf(life.lines.map(({ quantity }) => quantity)),
      couponId: await couponFor(buyer),
    }),
  );
  const path = `/v1/orders/${order.id}`;
  const model = new Model(
    life.lines.map((line, index) => ({
      ...line,
      value: line.price * line.quantity - order.items[index].discount,
    })),
  );
  expect(order.total).toBe(model.cost);

  async function play({ name, target, size, twice }: Life['moves'][number]) {
    const key = randomUUID();
    const some = products.map((_, line) =>
      size === 'each' || line === target % products.length ? (size === 'two' ? 2 : 1) : 0,
    );
    const wanted = size === 'all' ? undefined : some;

    async function attempt(prediction: Prediction, state: string, send: () => Promise<Answer>) {
      const { status, body } = await send();
      if (prediction) expect({ name, body, succeeded: status < 300 }).toMatchObject({ succeeded: true });
      else
        expect({ name, status, body }).toMatchObject({
          status: 409,
          body: { detail: expect.stringContaining(` is ${state},`) },
        });
      if (twice) expect(await send()).toMatchObject({ status, body: prediction ? { id: body.id } : body });
      if (prediction) prediction(body);
      seen.add(`${name} ${prediction ? 'done' : 'refused'}`);
    }

    switch (name) {
      case 'pay':
        return attempt(model.pay(), model.status, () => buyer.post(`${path}/payment`, { paymentKey: key }));
      case 'cancel':
        return attempt(model.cancel(wanted), model.status, () =>
          buyer.post(`${path}/cancel`, { items: itemsOf(wanted) }, { key }),
        );
      case 'ship':
        return attempt(model.ship(wanted), model.status, () =>
          staff.post(
            `/v1/admin/orders/${order.id}/shipments`,
            { ...TRACKING, items: itemsOf(wanted) },
            { key },
          ),
        );
      case 'return':
      case 'exchange':
        return attempt(model.claim(name, some), model.status, () =>
          buyer.post(`${path}/claims`, { type: name, items: itemsOf(some), reason: 'Faulty' }, { key }),
        );
      case 'deliver': {
        const parcel = model.parcels[target % model.parcels.length];
        return (
          parcel &&
          attempt(model.deliver(parcel), '', () => staff.post(`/v1/admin/shipments/${parcel.id}/deliver`))
        );
      }
      case 'expire':
        await shop.database.query(
          'UPDATE orders SET expires_at = created_at WHERE id = ? AND expires_at IS NOT NULL',
          [order.id],
        );
        if (model.status !== 'pending_payment') return;
        model.put(model.pick('shop') || [], { at: 'cancelled' }, +1);
        model.expired = true;
        seen.add('expire done');
        return eventually(async () => expect((await ok(buyer.get(path))).status).toBe('expired'));
      case 'wait':
        await shop.database.query(
          'UPDATE shipments SET delivered_at = delivered_at - INTERVAL 15 DAY WHERE order_id = ?',
          [order.id],
        );
        return model.put(
          model.units.filter(({ at }) => at === 'home' || at === 'claimed'),
          { windowClosed: true },
        );
      default: {
        // Mostly a claim that is still open, or few would get far.
        const open = model.openClaims;
        const candidates = open.length > 0 && target < 9 ? open : model.claims;
        const claim = candidates[target % candidates.length];
        if (!claim) return;
        const restock = model.claims.indexOf(claim) % 3 !== 1;
        const body = { receive: { restock }, 'book-pickup': TRACKING, 'ship-replacement': TRACKING }[name];
        return attempt(model.step(claim, name, restock), claim.status, () =>
          name === 'withdraw'
            ? buyer.post(`/v1/claims/${claim.id}/withdraw`)
            : staff.post(`/v1/admin/claims/${claim.id}/${name}`, body),
        );
      }
    }
  }

  async function compare() {
    const [actual, stock] = await Promise.all([
      ok(buyer.get(path)),
      shop.database.query('SELECT id, stock FROM products WHERE id IN (?)', [products.map(({ id }) => id)]),
    ]);
    expect(products.map(({ id }) => stock.find((row) => row.id === id).stock)).toEqual(model.stock);
    expect(actual.refunds.reduce((sum, { amount }) => sum + amount, 0)).toBe(model.refunded);
    expect(actual).toMatchObject({
      status: model.status,
      items: products.map((_, line) => ({
        cancelledQuantity: model.count(line, ({ at }) => at === 'cancelled'),
        returnedQuantity: model.count(line, ({ at }) => at === 'returned'),
        shippedQuantity: model.count(line, ({ shipped }) => shipped),
        deliveredQuantity: model.count(line, ({ delivered }) => delivered),
      })),
    });
  }

  for (const move of [{ ...life.moves[0], name: life.opening }, ...life.moves]) {
    const chosen = move.name === 'onward' ? model.onward(move.target) : move;
    if (!chosen) continue;
    await play({ size: 'one', twice: move.twice, ...chosen });
    await compare();
  }
  const { items } = await ok(buyer.get(`${path}/claims?limit=100`));
  expect(items).toMatchObject(model.claims.map(({ id, type, status }) => ({ id, type, status })));

  return async () => {
    expect((await ok(buyer.get(path))).refundedTotal).toBe(model.refunded);
    const ended = model.status === 'cancelled' || model.status === 'expired';
    expect((await ok(buyer.get('/v1/me/coupons'))).items).toMatchObject([
      { status: ended ? 'available' : 'used' },
    ]);
    for (const [line, { id }] of products.entries()) {
      expect(await ok(staff.get(`/v1/admin/stats/products/${id}`))).toMatchObject({
        unitsReturned: model.count(line, ({ at }) => at === 'returned'),
        revenue: model.paid === undefined ? 0 : model.worth(line),
      });
    }
  };
}

it('keeps stock and money in balance through any life of an order', async () => {
  const seen = new Set<string>();
  const aftermaths: (() => Promise<void>)[] = [];
  await fc.assert(
    fc.asyncProperty(lives, async (life) => void aftermaths.push(await live(life, seen))),
    // Shrinking would replay hundreds of lives, and the test would time out before it reported the first.
    { seed: 20_270_102, numRuns: 20, unbiased: true, endOnFailure: true },
  );

  await shop.idle();
  for (const check of aftermaths) await check();
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });

  // A seed that never reaches a step would prove nothing about it.
  const refusable = Object.keys(WEIGHTS).filter(
    (name) => !['onward', 'deliver', 'expire', 'wait'].includes(name),
  );
  const outcomes = [
    'deliver done',
    'expire done',
    ...refusable.flatMap((name) => [`${name} done`, `${name} refused`]),
  ];
  expect(outcomes.filter((outcome) => !seen.has(outcome))).toEqual([]);
}, 300_000);
