/**
 * Runs Schemathesis, which must be on PATH as `st`, against a shop of its own on DATABASE_URL's server: once as a
 * customer and once as staff. Arguments are passed on to `st run`.
 */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { x } from 'tinyexec';
import { acquireBelongings } from '../support/belongings.js';
import { ok, Shop, type Client } from '../support/index.js';
import { WebhookReceiver } from '../support/webhook-receiver.js';

const CHECKS = [
  'not_a_server_error',
  'status_code_conformance',
  'content_type_conformance',
  'response_headers_conformance',
  'response_schema_conformance',
];

const TIMES = ['1970-01-01T00:00:00Z', new Date().toISOString(), '9998-12-31T23:59:59Z'];

/** By field: values that pass a check which the OpenAPI document cannot state, and that chance would never find. */
const known: Record<string, unknown[]> = {
  quantity: [1, 2],
  url: ['http://127.0.0.1/never-called'],
  eventTypes: ['order.placed', 'product.liked'],
  from: TIMES,
  to: TIMES,
  cursor: ['', 'x', '-1', '1e999', 'x\0x', '1\0x', '99999999999999\0x', '😀\0\0'].map((values) =>
    Buffer.from(`\0${values}`).toString('base64url'),
  ),
};

const shop = await Shop.open({
  EVENT_TRANSPORT: 'direct',
  WEBHOOK_ALLOWED_NETWORKS: '127.0.0.1/32',
  AUTH_REQUESTS_PER_MINUTE: 1_000_000,
});
const directory = await mkdtemp(join(tmpdir(), 'openrun-fuzz-'));
try {
  await seed(shop.customer('fuzzed'));
  // Only jobs call out. Without that role, no generated URL is ever resolved or connected to.
  await shop.instances[0].stop();
  await shop.addInstance({}, { roles: 'api,relay,consumers' });

  await fuzz(shop.customer('fuzzed'), '/(?!v1/admin/)');
  await fuzz(shop.staff, '/(v1/admin/|v1/chat/|metrics)');
  await report();
} finally {
  await shop.close();
  await rm(directory, { recursive: true });
}

async function seed(customer: Client) {
  const receiver = await WebhookReceiver.start();
  for (let round = 0; round < 3; round += 1) {
    const subscription = { url: receiver.url, eventTypes: ['order.paid'] };
    const endpoint = await ok(shop.staff.post('/v1/admin/webhook-endpoints', subscription));
    const delivery = await ok(shop.staff.post(`/v1/admin/webhook-endpoints/${endpoint.id}/test`));
    const ids = await acquireBelongings(shop, customer);
    const items = [{ productId: ids.products, quantity: 1000 }];
    const open = await ok(customer.post('/v1/orders', { items }));

    const more = { 'webhook-endpoints': endpoint.id, 'webhook-deliveries': delivery.id, orders: open.id };
    for (const [name, id] of [...Object.entries(ids), ...Object.entries(more)]) (known[name] ??= []).push(id);
  }
  Object.assign(known, { productId: known.products, orderId: known.orders, customerId: known.customers });
  receiver.close();
}

async function fuzz({ token }: Client, paths: string) {
  const options = [
    ['--header', `Authorization: Bearer ${token}`],
    ['--checks', CHECKS.join()],
    // A stream never ends.
    ['--include-path-regex', `^(?!.*/(stats/live|stream)$)${paths}`],
    ['--workers', '1', '--max-redirects', '0', '--continue-on-failure', '--suppress-health-check', 'all'],
  ];
  const env = {
    SCHEMATHESIS_HOOKS: fileURLToPath(new URL('hooks.py', import.meta.url)),
    KNOWN_VALUES: JSON.stringify(known),
    PYTHONDONTWRITEBYTECODE: '1',
  };
  const { exitCode } = await x(
    'st',
    ['run', `${shop.url}/openapi.json`, ...options.flat(), ...process.argv.slice(2)],
    { nodeOptions: { cwd: directory, env, stdio: 'inherit' } },
  );
  if (exitCode !== 0) process.exitCode = 1;
}

/** What the server saw, which tells how deep the run got. */
async function report() {
  const answers: Record<string, number> = {};
  const succeeded = new Map<string, boolean>();
  const metrics: string = await ok(shop.staff.get('/metrics'));
  for (const [, route, status, count] of metrics.matchAll(
    /request_seconds_count{route="(.*?)",status="(\d+)"} (\d+)/g,
  )) {
    answers[status] = (answers[status] ?? 0) + Number(count);
    succeeded.set(route, succeeded.get(route) || Number(status) < 300);
  }
  const errors = shop.instances[0].log.filter((line) => line.includes('"level":"error"'));
  const { violations } = await ok(shop.staff.get('/v1/admin/audit'));
  const neverSucceeded = [...succeeded.keys()].filter(
    (route) => route.includes('/') && !succeeded.get(route),
  );
  console.dir({ answers, neverSucceeded, errors, violations }, { depth: 4 });
  if (errors.length + violations.length > 0) process.exitCode = 1;
}
