import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { ok, Shop } from '../support/index.js';

const TRACE = '4bf92f3577b34da6a3ce929d0e0e4736';
const CALLER = '00f067aa0ba902b7';
const CUSTOMER = 'mina@example.com';
const SERVER_KIND = 2;

const exported: any[] = [];
const collector = createServer((request, response) => {
  void json(request).then(({ resourceSpans }: any) => {
    if (request.url === '/v1/traces') exported.push(...resourceSpans);
    response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
  });
});

let shop: Shop;
let spans: any[];

beforeAll(async () => {
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  shop = await Shop.open({
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(collector.address() as AddressInfo).port}`,
    // No timer sends the spans, so whatever arrives was flushed at shutdown.
    OTEL_BSP_SCHEDULE_DELAY: 3_600_000,
  });
  const body = { items: [{ productId: (await shop.addProduct()).id, quantity: 1 }] };
  const customer = shop.customer(CUSTOMER);
  await Promise.all([
    ok(customer.post('/v1/orders', body, { headers: { traceparent: `00-${TRACE}-${CALLER}-01` } })),
    ...[1, 2, 3].map(() => ok(shop.customer().post('/v1/orders', body))),
    customer.get(`/v1/orders/${CUSTOMER}?email=${CUSTOMER}`),
  ]);
  await shop.idle();
  await shop.instances[0].stop();
  spans = exported.flatMap(({ scopeSpans }) => scopeSpans).flatMap((scope) => scope.spans);
});
afterAll(async () => {
  await shop.close();
  await once(collector.close(), 'close');
});

test("a request's span continues its caller's trace", () => {
  expect(spans.find(({ parentSpanId }) => parentSpanId === CALLER)).toMatchObject({
    traceId: TRACE,
    name: 'POST /v1/orders',
    kind: SERVER_KIND,
    attributes: expect.arrayContaining([{ key: 'http.response.status_code', value: { intValue: 201 } }]),
  });
  expect(exported[0].resource.attributes).toContainEqual({
    key: 'service.name',
    value: { stringValue: 'openrun' },
  });
});

test('each order is one trace, from its request through the relay to the stats consumer', () => {
  const requests = spans.filter(({ name }) => name === 'POST /v1/orders');
  expect(new Set(requests.map(({ traceId }) => traceId)).size).toBe(4);
  for (const { traceId, spanId } of requests) {
    const children = spans.filter((span) => span.traceId === traceId && span.parentSpanId === spanId);
    expect(children.map(({ name }) => name)).toEqual(expect.arrayContaining(['relay', 'consume stats']));
  }
});

test('spans name the route, and hold nothing about the customer', () => {
  expect(spans.map(({ name }) => name)).toContain('GET /v1/orders/:id');
  expect(JSON.stringify(exported)).not.toContain('mina');
});
