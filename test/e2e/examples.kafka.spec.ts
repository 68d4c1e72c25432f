import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { exec } from 'tinyexec';
import { eventually, Shop } from '../support/index.js';
import { toEnvironment } from '../support/instance.js';

let shop: Shop;
let product;

beforeAll(async () => {
  shop = await Shop.open();
  product = await shop.addProduct({ stock: 10 });
});
afterAll(() => shop.close());

/** Runs a program of node_modules/.bin, which must succeed, and returns what it printed. */
async function run(program: string, ...args: string[]) {
  const env = { ...process.env, OPENRUN_URL: shop.url };
  const { exitCode, stdout, stderr } = await exec(program, args, { nodeOptions: { env } });
  if (exitCode !== 0) throw new Error(`${program} failed:\n${stdout}${stderr}`);
  return stdout;
}

test('a client generated from the OpenAPI document type-checks and completes a checkout', async () => {
  const options = ['--default-non-nullable=false', '-o', 'examples/checkout/openrun-api.d.ts'];
  await run('openapi-typescript', `${shop.url}/openapi.json`, ...options);
  await run('tsc', '-p', 'examples/checkout');

  expect(await run('tsx', 'examples/checkout/checkout.ts')).toMatch(/ is paid: Trail shoe for 10000 KRW/);
  expect(await shop.stockOf(product)).toBe(9);
});

test("an outside consumer reads an order's events in order, and stops on Ctrl-C", async () => {
  const customer = shop.customer();
  const { body: order } = await customer.post('/v1/orders', {
    items: [{ productId: product.id, quantity: 1 }],
  });
  await customer.post(`/v1/orders/${order.id}/cancel`);
  await shop.idle();

  const env = toEnvironment({ ...shop.settings, GROUP_ID: `outside-${shop.database.name}` });
  const reader = spawn(process.execPath, ['examples/read-events.js'], { env });
  const closed = once(reader, 'close');
  let output = '';
  reader.stdout.on('data', (text) => (output += text));
  try {
    await eventually(() =>
      expect(output.match(new RegExp(`\\S+(?= ${order.id})`, 'g'))).toEqual([
        'order.placed',
        'order.cancelled',
      ]),
    );
  } finally {
    reader.kill('SIGINT');
  }
  expect(await closed).toEqual([0, null]);
});
