import {
  checkout,
  deadRefund,
  expectBalancedBooks,
  paidCheckout,
  skipPause,
} from '../support/gateways/checkout.js';
import { gate } from '../support/gateways/fake-gateway.js';
import { FakeStripe, stripeError } from '../support/gateways/fake-stripe.js';
import { FakeToss, tossError } from '../support/gateways/fake-toss.js';
import { gatewayContract, remoteGatewayContract } from '../support/gateways/gateway-contract.js';
import { eventually, ok, Shop } from '../support/index.js';

const toss = new FakeToss();
const stripe = new FakeStripe();
let shop: Shop;
let paidOnToss: Awaited<ReturnType<typeof paidCheckout>>;

/** One shop changes gateway in the course of this file. Events play no part, so it skips Kafka's rejoining. */
async function switchTo(PAYMENT_GATEWAY: string, keys: object) {
  await shop.instances[0]?.stop();
  await shop.addInstance({ PAYMENT_GATEWAY, ...keys });
}

beforeAll(async () => {
  await Promise.all([toss.start(), stripe.start()]);
  shop = await Shop.prepare({ EVENT_TRANSPORT: 'direct' });
});

afterAll(async () => {
  await shop.close();
  toss.stop();
  stripe.stop();
});

describe('Toss Payments', () => {
  beforeAll(async () => {
    await switchTo('toss', toss.settings);
    paidOnToss = await paidCheckout(shop, toss);
  });

  gatewayContract(() => shop, toss);
  remoteGatewayContract(() => shop, toss);

  test('gives the widget the bill and the client key', async () => {
    const order = await checkout(shop, toss);
    expect(await ok(order.session())).toEqual({
      gateway: 'toss',
      orderId: order.id,
      orderName: 'Trail shoe',
      amount: 30_000,
      currency: 'KRW',
      clientKey: 'test_gck_fake',
    });
  });

  test('refuses a key that the browser had authenticated for less', async () => {
    const order = await checkout(shop, toss);
    const key = toss.authorise({ orderId: order.id, amount: 100, currency: 'KRW' });
    expect(await order.pay(key)).toMatchObject({ status: 409, body: { code: 'payment_mismatch' } });
    expect(toss.books(key).charged).toBe(0);
  });

  test('returns a charge that turns out to be in another currency', async () => {
    const order = await checkout(shop, toss);
    const key = toss.authorise({ orderId: order.id, amount: 30_000, currency: 'JPY' });
    expect(await order.pay(key)).toMatchObject({ status: 409, body: { code: 'payment_refunded' } });
    await order.becomes({ status: 'pending_payment', refunds: [{ status: 'succeeded' }] });
    expect(toss.books(key)).toEqual({ charged: 30_000, refunds: [30_000] });
  });

  test('does not take a passing 400 for a decline', async () => {
    const order = await checkout(shop, toss);
    const key = await order.authorise();
    toss.spoil('charge', key, { reply: tossError(400, 'PROVIDER_ERROR') });
    expect((await order.pay(key)).status).toBe(202);
    await order.becomes({ status: 'paid' });
  });

  test('does not repeat a refund that went through although Toss reported an error', async () => {
    const order = await paidCheckout(shop, toss);
    toss.spoil('refund', order.key, { reply: tossError(500, 'FAILED_REFUND_PROCESS'), carriedOut: true });
    await ok(order.cancel(1));
    await order.becomes({ refundedTotal: 10_000 });
    expect(toss.books(order.key).refunds).toEqual([10_000]);
  });

  test('refunds once when a lost call lands after its repeat was turned away', async () => {
    const order = await paidCheckout(shop, toss);
    const turnedAway = tossError(403, 'FORBIDDEN_CONSECUTIVE_REQUEST');
    toss.spoil('refund', order.key, { dropped: true }, { turnedAway });
    await ok(order.cancel(1));
    await skipPause(shop, order, () => toss.callsTo('refund', order.key)[0].carryOut());

    await order.becomes({ refundedTotal: 10_000 });
    expect(toss.books(order.key).refunds).toEqual([10_000]);
  });

  test('does not take a 200 for a refund unless it shows that refund', async () => {
    const order = await paidCheckout(shop, toss);
    toss.spoil('refund', order.key, { turnedAway: { status: 200, body: toss.payments.get(order.key) } });
    await ok(order.cancel(1));

    await order.becomes({ refundedTotal: 10_000 });
    expect(toss.books(order.key).refunds).toEqual([10_000]);
  });

  test('notices a lost charge that lands after its repeat was refused', async () => {
    const order = await checkout(shop, toss);
    const key = await order.authorise();
    const third = gate();
    const turnedAway = tossError(404, 'NOT_FOUND_PAYMENT_SESSION');
    toss.spoil('charge', key, { dropped: true }, { turnedAway }, { before: third.wait });
    expect((await order.pay(key)).status).toBe(202);
    await eventually(() => expect(toss.callsTo('charge', key)).toHaveLength(3));
    toss.callsTo('charge', key)[0].carryOut();
    third.open();

    await order.becomes({ status: 'paid' });
  });

  test('looks again at a declined payment on a webhook, but never charges it', async () => {
    const order = await checkout(shop, toss);
    const key = await order.authorise();
    toss.spoil('charge', key, { reply: tossError(403, 'REJECT_CARD_COMPANY') });
    expect((await order.pay(key)).status).toBe(402);
    await toss.notify(shop, key, { status: 'DONE' });
    expect(toss.books(key).charged).toBe(0);

    await ok(order.cancel());
    toss.callsTo('charge', key)[0].carryOut();
    expect((await toss.notify(shop, key)).status).toBe(200);
    await order.becomes({ status: 'cancelled', refundedTotal: 30_000 });
    expect(toss.books(key)).toEqual({ charged: 30_000, refunds: [30_000] });
  });

  test('lets the key lapse if the order ends before any call gets through', async () => {
    const order = await checkout(shop, toss);
    const key = await order.authorise();
    const call = gate();
    toss.spoil('charge', key, { before: call.wait, dropped: true });
    const paying = order.pay(key);
    await call.reached;
    await ok(order.cancel());
    call.open();
    await paying;
    await eventually(() => expect(toss.callsTo('find', key).length).toBeGreaterThan(1));
    expect(await order.payments()).toMatchObject([{ status: 'unknown' }]);

    toss.payments.get(key).status = 'EXPIRED';
    await eventually(async () => expect(await order.payments()).toMatchObject([{ status: 'declined' }]));
    expect(toss.books(key).charged).toBe(0);
  });

  test('believes nothing that a webhook says, and calls nobody for one about no attempt', async () => {
    const order = await checkout(shop, toss);
    const key = await order.authorise();
    expect((await toss.notify(shop, key, { status: 'DONE' })).status).toBe(200);
    expect((await shop.anonymous.post('/v1/payment-webhooks/toss', { eventType: 7 })).status).toBe(200);
    expect((await shop.anonymous.post('/v1/payment-webhooks/stripe', {})).status).toBe(404);

    expect(await order.read()).toMatchObject({ status: 'pending_payment' });
    expect(toss.calls.filter(({ paymentKey }) => paymentKey === key)).toEqual([]);
  });

  test('keeps the books in balance', () => expectBalancedBooks(shop));
});

describe('Stripe', () => {
  beforeAll(() => switchTo('stripe', stripe.settings));

  gatewayContract(() => shop, stripe);
  remoteGatewayContract(() => shop, stripe);

  test('gives the widget a client secret, or says that the amount is too small', async () => {
    const order = await checkout(shop, stripe);
    const session = await ok(order.session());
    expect(session).toMatchObject({
      clientKey: 'pk_test_fake',
      clientSecret: stripe.intents.get(session.paymentKey).client_secret,
    });

    const tiny = await checkout(shop, stripe, await shop.addProduct({ price: 1 }));
    expect(await tiny.session()).toMatchObject({ status: 409, body: { code: 'amount_not_payable' } });
  });

  test('takes a second card on the same PaymentIntent', async () => {
    const order = await checkout(shop, stripe);
    const session = await ok(order.session());
    const key = stripe.authorise(session, 'declined');
    expect(await order.pay(key)).toMatchObject({ status: 402, body: { gatewayCode: 'insufficient_funds' } });
    stripe.authorise(session);
    expect((await order.pay(key)).status).toBe(200);
    expect(await order.payments()).toMatchObject([{ status: 'approved', decline: null }]);
  });

  test('pays the order on the webhook alone, when the browser never returns', async () => {
    const order = await checkout(shop, stripe, await shop.addProduct({ name: '운동화 👟' }));
    expect((await stripe.notify(shop, await order.authorise())).status).toBe(200);
    expect(await order.read()).toMatchObject({ status: 'paid' });
  });

  test("lifts the hold for an order that has ended, but never another order's", async () => {
    const [order, other] = [await checkout(shop, stripe), await checkout(shop, stripe)];
    const [key, othersKey] = [await order.authorise(), await other.authorise()];
    await ok(order.cancel());
    expect((await stripe.notify(shop, key)).status).toBe(200);
    expect((await order.pay(othersKey)).status).toBe(409);

    expect(stripe.intents.get(key).status).toBe('canceled');
    expect((await other.pay(othersKey)).status).toBe(200);
  });

  test('refunds a capture made in the dashboard for an order that is already paid', async () => {
    const order = await checkout(shop, stripe);
    const spare = await order.authorise();
    await ok(order.pay(await order.authorise()));
    stripe.capture(stripe.intents.get(spare));
    await Promise.all([stripe.notify(shop, spare), stripe.notify(shop, spare)]);

    await order.becomes({ status: 'paid', refundedTotal: 30_000 });
    expect(stripe.books(spare)).toEqual({ charged: 30_000, refunds: [30_000] });
  });

  test('refuses a webhook with a wrong, old or missing signature, and an oversized one', async () => {
    const order = await checkout(shop, stripe);
    const intent = stripe.intents.get(await order.authorise());
    const send = (options: object, object = intent) =>
      stripe.send(shop, 'payment_intent.amount_capturable_updated', object, options);

    expect((await send({ secret: 'whsec_other' })).status).toBe(400);
    expect((await send({ ageSeconds: 600 })).status).toBe(400);
    expect((await send({}, { ...intent, description: 'x'.repeat(270_000) })).status).toBe(413);
    expect(await shop.anonymous.post('/v1/payment-webhooks/stripe', {})).toMatchObject({
      status: 400,
      body: { code: 'invalid_signature' },
    });
    expect((await send({}, { ...intent, metadata: {} })).status).toBe(200);
    expect(await order.read()).toMatchObject({ status: 'pending_payment' });
  });

  test('keeps the idempotency key after a 500, which Stripe may yet carry out', async () => {
    const order = await paidCheckout(shop, stripe);
    stripe.spoil('refund', order.key, { reply: stripeError(500) });
    await ok(order.cancel(1));
    await eventually(() => expect(stripe.callsTo('refund', order.key).length).toBeGreaterThan(2));
    stripe.callsTo('refund', order.key)[0].carryOut();

    await order.becomes({ refundedTotal: 10_000 });
    expect(stripe.books(order.key).refunds).toEqual([10_000]);
  });

  test.each(['succeeded', 'failed'])('follows a pending refund until it has %s', async (status) => {
    const order = await paidCheckout(shop, stripe);
    stripe.slowRefunds.add(order.key);
    const look = gate();
    stripe.spoil('find', order.key, { before: look.wait });
    await ok(order.cancel(1));
    await look.reached;
    expect(await order.read()).toMatchObject({ refundedTotal: 0, refunds: [{ status: 'pending' }] });

    stripe.refundsOf(order.key)[0].status = status;
    look.open();
    await order.becomes({ refunds: [{ status }] });
    expect(stripe.refundsOf(order.key)).toHaveLength(1);
  });

  test('takes back a refund that fails after it succeeded, once, and lets staff send it again', async () => {
    const order = await paidCheckout(shop, stripe);
    await ok(order.cancel(1));
    await order.becomes({ refundedTotal: 10_000 });
    const [refund] = stripe.refundsOf(order.key);
    Object.assign(refund, { status: 'failed', failure_reason: 'expired_or_canceled_card' });
    await Promise.all(['refund.failed', 'refund.updated'].map((type) => stripe.send(shop, type, refund)));

    const job = await deadRefund(shop, order);
    expect(await order.read()).toMatchObject({ refundedTotal: 0, refunds: [{ status: 'failed' }] });
    await ok(shop.staff.post(`/v1/admin/failures/${job.id}/retry`, {}));
    await skipPause(shop, order);
    await order.becomes({ refundedTotal: 10_000 });
    await stripe.send(shop, 'refund.failed', refund);
    expect((await order.steps()).slice(3)).toEqual(['refunded', 'refund_failed', 'refunded']);
    expect(stripe.books(order.key).refunds).toEqual([10_000]);
  });

  test('heeds a failure that overtakes the answer which said succeeded', async () => {
    const order = await paidCheckout(shop, stripe);
    const answer = gate();
    stripe.spoil('refund', order.key, { after: answer.wait });
    await ok(order.cancel(1));
    await answer.reached;
    await stripe.send(
      shop,
      'refund.failed',
      Object.assign(stripe.refundsOf(order.key)[0], { status: 'failed' }),
    );
    answer.open();

    await shop.idle();
    await deadRefund(shop, order);
    expect(await order.read()).toMatchObject({ refundedTotal: 0, refunds: [{ status: 'failed' }] });
  });

  test('keeps the books in balance', () => expectBalancedBooks(shop));
});

test("refunds on the gateway that charged, and waits for staff while that gateway's keys are missing", async () => {
  const order = paidOnToss;
  await ok(order.cancel(1));
  const job = await deadRefund(shop, order);
  expect(JSON.stringify(job)).toContain('made with toss');

  await switchTo('stripe', { ...stripe.settings, ...toss.settings, PAYMENT_TIMEOUT_MS: 2500 });
  await ok(shop.staff.post(`/v1/admin/failures/${job.id}/retry`, {}));
  await order.becomes({ refundedTotal: 10_000 });
  expect(toss.books(order.key).refunds).toEqual([10_000]);
  expect(stripe.calls.filter(({ paymentKey }) => paymentKey === order.key)).toEqual([]);
});

test('stops waiting for a gateway that never answers, and finds out what it did', async () => {
  const order = await checkout(shop, stripe);
  // The short timeout holds for this call too.
  const key = await eventually(() => order.authorise());
  stripe.spoil('charge', key, { after: gate().wait });
  toss.spoil('refund', paidOnToss.key, { after: gate().wait });
  await ok(paidOnToss.cancel());
  await ok(order.pay(key));

  await order.becomes({ status: 'paid' });
  await paidOnToss.becomes({ refundedTotal: 30_000 });
  expect(stripe.books(key)).toEqual({ charged: 30_000, refunds: [] });
  expect(toss.books(paidOnToss.key).refunds).toEqual([10_000, 20_000]);
});
