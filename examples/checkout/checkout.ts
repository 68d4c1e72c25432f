// Signs up, buys one product and pays, through a client whose types come from the shop's OpenAPI document.
import { randomUUID } from 'node:crypto';
import createClient from 'openapi-fetch';
import type { components, paths } from './openrun-api.js';

const baseUrl = process.env.OPENRUN_URL ?? 'http://127.0.0.1:3000';

const visitor = createClient<paths>({ baseUrl });
const products = await must(visitor.GET('/v1/products', { params: { query: { limit: 100 } } }));
const product = products.items.find(({ onSale, stock }) => onSale && stock > 0);
if (!product) throw new Error('Nothing is on sale.');

const login = { email: `${randomUUID()}@example.com`, password: randomUUID() };
const { accessToken } = await must(visitor.POST('/v1/auth/signup', { body: login }));
const customer = createClient<paths>({ baseUrl, headers: { authorization: `Bearer ${accessToken}` } });

const items = [{ productId: product.id, quantity: 1 }];
const quote = await must(customer.POST('/v1/orders/quote', { body: { items } }));

const placed = await must(
  customer.POST('/v1/orders', {
    // After a lost answer, send the same key again: it returns the same order.
    params: { header: { 'Idempotency-Key': randomUUID() } },
    // If the price has changed since the quote, the order is refused.
    body: { items, expectedTotal: quote.total },
  }),
);

const order = await must(
  customer.POST('/v1/orders/{id}/payment', {
    params: { path: { id: placed.id } },
    // The sandbox approves this. A real key comes from the gateway's payment page.
    body: { paymentKey: `example-${placed.id}` },
  }),
);
console.log(`Order ${order.id} is ${order.status}: ${product.name} for ${order.total} ${order.currency}.`);

async function must<Data>(
  answer: Promise<{ data?: Data; error?: components['schemas']['Problem'] }>,
): Promise<Data> {
  const { data, error } = await answer;
  if (data === undefined) throw new Error(`${error?.code}: ${error?.detail}`);
  return data;
}
