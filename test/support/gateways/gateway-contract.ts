import { ok } from '../client.js';
import type { Shop } from '../shop.js';
import { checkout, deadRefund, paidCheckout, skipPause } from './checkout.js';
import { gate, type FakeGateway, type GatewayUnderTest } from './fake-gateway.js';

const UNTOUCHED = { charged: 0, refunds: [] };
const CHARGED = { charged: 30_000, refunds: [] };

/** What a shop does on every gateway. */
export function gatewayContract(shop: () => Shop, gateway: GatewayUnderTest) {
  test('charges once, however often and however many at once the key is sent', async () => {
    const order = await checkout(shop(), gateway);
    const key = await order.authorise();
    const answers = [
      ...(await Promise.all(Array.from({ length: 10 }, () => order.pay(key)))),
      await order.pay(key),
    ];

    for (const answer of answers)
      expect(answer).toMatchObject({ status: 200, body: { status: 'paid', amountDue: 0 } });
    expect(await gateway.books(key)).toEqual(CHARGED);
    expect(await order.payments()).toMatchObject([{ paymentKey: key, status: 'approved', kept: true }]);
    expect(await order.steps()).toEqual(['placed', 'paid']);
  });

  test('lets the customer try again after a decline', async () => {
    const order = await checkout(shop(), gateway);
    const key = await order.authorise('declined');
    const declined = { status: 402, body: { code: 'payment_declined', gatewayCode: expect.any(String) } };
    expect(await order.pay(key)).toMatchObject(declined);
    expect(await order.pay(key)).toMatchObject(declined);
    expect(await gateway.books(key)).toEqual(UNTOUCHED);

    expect((await order.pay(await order.authorise())).status).toBe(200);
    expect(await order.payments()).toMatchObject([{ status: 'declined' }, { status: 'approved' }]);
  });

  test('answers 202 when the answer is lost, and finds out by itself', async () => {
    const order = await checkout(shop(), gateway);
    const key = await order.authorise('answer lost');
    expect(await order.pay(key)).toMatchObject({ status: 202, body: { status: 'pending_payment' } });

    await order.becomes({ status: 'paid' });
    expect((await order.pay(key)).status).toBe(200);
    expect(await gateway.books(key)).toEqual(CHARGED);
  });

  test("refuses another order's key, before and after its buyer uses it", async () => {
    const [order, early, late] = await Promise.all([1, 2, 3].map(() => checkout(shop(), gateway)));
    const key = await order.authorise();
    const mismatch = { status: 409, body: { code: 'payment_mismatch', orderStatus: 'pending_payment' } };

    expect(await early.pay(key)).toMatchObject(mismatch);
    await ok(early.cancel());
    expect((await order.pay(key)).status).toBe(200);
    expect(await late.pay(key)).toMatchObject(mismatch);
    expect(await late.read()).toMatchObject({ status: 'pending_payment' });
    expect(await gateway.books(key)).toEqual(CHARGED);
  });

  test('refuses a key for another amount than is due', async () => {
    const order = await checkout(shop(), gateway);
    const key = await order.authorise();
    await ok(order.cancel(1));

    expect(await order.pay(key)).toMatchObject({ status: 409, body: { code: 'payment_mismatch' } });
    expect(await gateway.books(key)).toEqual(UNTOUCHED);
    const right = await order.authorise();
    await ok(order.pay(right));
    expect(await gateway.books(right)).toEqual({ charged: 20_000, refunds: [] });
  });

  test('does not charge for an order that is paid or has ended', async () => {
    const order = await checkout(shop(), gateway);
    const [first, second, third] = [
      await order.authorise(),
      await order.authorise(),
      await order.authorise(),
    ];
    await ok(order.pay(first));
    expect(await order.pay(second)).toMatchObject({
      status: 409,
      body: { code: 'invalid_state', orderStatus: 'paid' },
    });
    await ok(order.cancel());
    expect(await order.pay(third)).toMatchObject({ status: 409, body: { orderStatus: 'cancelled' } });
    expect(await order.session()).toMatchObject({ status: 409, body: { orderStatus: 'cancelled' } });

    expect([await gateway.books(second), await gateway.books(third)]).toEqual([UNTOUCHED, UNTOUCHED]);
  });

  test('charges one of several keys that arrive at once', async () => {
    const order = await checkout(shop(), gateway);
    const keys = await Promise.all([1, 2, 3, 4].map(() => order.authorise()));
    const answers = await Promise.all(keys.map((key) => order.pay(key)));

    expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 409, 409, 409]);
    const books = await Promise.all(keys.map(async (key) => gateway.books(key)));
    expect(books.filter(({ charged }) => charged > 0)).toEqual([CHARGED]);
  });

  test('refunds equal parts one by one, up to the whole', async () => {
    const order = await paidCheckout(shop(), gateway);
    await Promise.all([1, 1, 1].map((quantity) => ok(order.cancel(quantity))));

    await order.becomes({ status: 'cancelled', refundedTotal: 30_000 });
    expect(await gateway.books(order.key)).toEqual({ charged: 30_000, refunds: [10_000, 10_000, 10_000] });
  });
}

/** What a shop does on a gateway that is across a network. */
export function remoteGatewayContract(shop: () => Shop, gateway: FakeGateway) {
  const REFUNDED_ONCE = { charged: 30_000, refunds: [10_000] };
  const keysSent = (key: string) =>
    gateway.callsTo('refund', key).map(({ idempotencyKey }) => idempotencyKey);

  test('declines a key that the gateway has never heard of', async () => {
    const order = await checkout(shop(), gateway);
    expect(await order.pay('no/such?key')).toMatchObject({ status: 402, body: { code: 'payment_declined' } });
  });

  test('finishes a charge whose calls never arrived', async () => {
    const order = await checkout(shop(), gateway);
    const key = await order.authorise();
    gateway.spoil('charge', key, { dropped: true }, { dropped: true });

    expect((await order.pay(key)).status).toBe(202);
    await order.becomes({ status: 'paid' });
    expect(gateway.books(key)).toEqual(CHARGED);
  });

  test('makes one transition when the buyer and the webhook arrive together', async () => {
    const order = await checkout(shop(), gateway);
    const key = await order.authorise();
    const answer = gate();
    gateway.spoil('charge', key, { after: answer.wait });
    const paying = order.pay(key);
    await answer.reached;

    const webhooks = await Promise.all([1, 2, 3].map(() => gateway.notify(shop(), key)));
    expect(webhooks.map(({ status }) => status)).toEqual([200, 200, 200]);
    expect(await order.read()).toMatchObject({ status: 'paid' });
    answer.open();
    expect((await paying).status).toBe(200);
    expect((await gateway.notify(shop(), key)).status).toBe(200);

    expect(await order.steps()).toEqual(['placed', 'paid']);
    expect(gateway.books(key)).toEqual(CHARGED);
  });

  test('sends the same idempotency key again when a refund never arrived', async () => {
    const order = await paidCheckout(shop(), gateway);
    gateway.spoil('refund', order.key, { dropped: true });
    const { refunds } = await ok(order.cancel(1));

    await order.becomes({ refundedTotal: 10_000 });
    expect(keysSent(order.key)).toEqual([refunds[0].id, refunds[0].id]);
    expect(gateway.books(order.key)).toEqual(REFUNDED_ONCE);
  });

  test('refunds once when the answer is lost, even if the gateway then forgets the key', async () => {
    const order = await paidCheckout(shop(), gateway);
    gateway.spoil('refund', order.key, { lost: true });
    const retry = gate();
    gateway.spoil('find', order.key, { before: retry.wait });
    await ok(order.cancel(1));
    await retry.reached;
    gateway.forgetIdempotencyKeys();
    retry.open();

    await order.becomes({ refundedTotal: 10_000 });
    expect(gateway.books(order.key)).toEqual(REFUNDED_ONCE);
  });

  test('gets past a passing refusal, which the gateway would replay under the same key', async () => {
    const order = await paidCheckout(shop(), gateway);
    gateway.spoil('refund', order.key, { reply: gateway.refusals.transient });
    await ok(order.cancel(1));
    await skipPause(shop(), order);

    await order.becomes({ refundedTotal: 10_000 });
    expect(gateway.books(order.key)).toEqual(REFUNDED_ONCE);
  });

  test("sends a payment's refunds one at a time", async () => {
    const [order, other] = [await paidCheckout(shop(), gateway), await paidCheckout(shop(), gateway)];
    const first = gate();
    gateway.spoil('refund', order.key, { before: first.wait });
    await ok(order.cancel(1));
    await first.reached;
    await ok(order.cancel(1));
    await ok(other.cancel());
    await other.becomes({ refundedTotal: 30_000 });

    expect(keysSent(order.key)).toHaveLength(1);
    first.open();
    await order.becomes({ refundedTotal: 20_000 });
  });

  test('leaves a refused refund to staff, whose retry sends it afresh', async () => {
    const order = await paidCheckout(shop(), gateway);
    gateway.spoil('refund', order.key, { reply: gateway.refusals.permanent });
    await ok(order.cancel(1));
    const job = await deadRefund(shop(), order);
    expect(await order.read()).toMatchObject({ refundedTotal: 0, refunds: [{ status: 'failed' }] });

    await ok(shop().staff.post(`/v1/admin/failures/${job.id}/retry`, {}));
    await skipPause(shop(), order);
    await order.becomes({ refundedTotal: 10_000 });
    expect(await order.steps()).toEqual(['placed', 'paid', 'cancelled', 'refund_failed', 'refunded']);
    expect(gateway.books(order.key)).toEqual(REFUNDED_ONCE);
  });

  test('never sends a refund that staff have discarded', async () => {
    const order = await paidCheckout(shop(), gateway);
    gateway.spoil('refund', order.key, { reply: gateway.refusals.permanent });
    await ok(order.cancel(1));
    const job = await deadRefund(shop(), order);
    await ok(
      shop().staff.post(`/v1/admin/failures/${job.id}/discard`, { reason: 'Repaid by bank transfer' }),
    );
    await ok(order.cancel());

    await order.becomes({ refundedTotal: 20_000, refunds: [{ status: 'failed' }, { status: 'succeeded' }] });
    expect(gateway.books(order.key).refunds).toEqual([20_000]);
  });
}
