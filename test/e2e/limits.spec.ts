import { readFileSync } from 'node:fs';
import { ok, Shop } from '../support/index.js';

const page = readFileSync(new URL('../../docs/limits.md', import.meta.url), 'utf8');
const settingsPage = readFileSync(new URL('../../docs/settings.md', import.meta.url), 'utf8');

let shop: Shop;
let schemas: Record<string, object>;
let operations: { method: string; path: string; parameters: any[]; body?: object }[];

beforeAll(async () => {
  shop = await Shop.prepare({ EVENT_TRANSPORT: 'direct' });
  await shop.addInstance({}, { roles: 'api' });
  const { paths, components } = await ok(shop.anonymous.get('/openapi.json'));
  schemas = components.schemas;
  operations = Object.entries<object>(paths).flatMap(([template, byMethod]) =>
    Object.entries<any>(byMethod).map(([method, { parameters, requestBody }]) => ({
      method: method.toUpperCase(),
      path: template.replaceAll(/{\w+}/g, 'x'),
      parameters,
      body: requestBody?.content['application/json']?.schema,
    })),
  );
});

afterAll(() => shop.close());

/** Each field of a schema with the most characters or entries that it takes. */
function boundsOf(schema: any, field: string): [string, number][] {
  if (schema.$ref) return boundsOf(schemas[schema.$ref.split('/').at(-1)], field);
  const { type, maxLength, maxItems, items = [], anyOf = [], oneOf = [], properties = {} } = schema;
  const bound = type === 'array' ? (maxItems ?? Infinity) : maxLength;
  return [
    ...(bound && !items.enum ? [[field, bound] as [string, number]] : []),
    ...[items, anyOf, oneOf].flat().flatMap((part) => boundsOf(part, field)),
    ...Object.entries(properties).flatMap(([name, property]) => boundsOf(property, name)),
  ];
}

test('the page of limits has every length and count in the OpenAPI document', () => {
  const bounds = operations.flatMap(({ parameters, body = {} }) => [
    ...boundsOf(body, 'body'),
    ...parameters.flatMap(({ name, schema }) => boundsOf(schema, name)),
  ]);
  const lines = page.split('\n');
  const unlisted = bounds.filter(
    ([field, bound]) =>
      !lines.some(
        (line) =>
          line.includes(`\`${field}\``) && new RegExp(`\\| ${bound.toLocaleString('en')}\\b`).test(line),
      ),
  );
  expect(bounds).toContainEqual(['line1', 200]);
  expect(new Set(unlisted.map(String))).toEqual(new Set());
});

test('the page of limits gives the defaults that the settings have', () => {
  const stated = [...page.matchAll(/`([A-Z_]+)` \(([\d,]+)\)/g)];
  const wrong = stated.filter(
    ([, name, value]) => !new RegExp(`\`${name}\` +\\| \`${value.replaceAll(',', '')}\``).test(settingsPage),
  );
  expect(stated.length).toBeGreaterThan(0);
  expect(wrong.map(([text]) => text)).toEqual([]);
});

test.each([
  ['too large', JSON.stringify({ text: 'x'.repeat(64 * 1024) }), '413 body_too_large'],
  ['30,000 arrays deep', '['.repeat(30_000) + ']'.repeat(30_000), '400 invalid_request'],
  ['cut short', '{"items": [', '400 invalid_request'],
])('every route that takes JSON refuses a body that is %s', async (_, body, refusal) => {
  for (const { method, path } of operations.filter((operation) => operation.body)) {
    const answer = await shop.staff.send(method, path, body);
    expect(`${method} ${path}: ${answer.status} ${answer.body.code}`).toBe(`${method} ${path}: ${refusal}`);
  }
});

test('an id or a header past its limit is refused', async () => {
  expect((await shop.anonymous.get(`/v1/products/${'x'.repeat(1025)}`)).status).toBe(414);
  const headers = { cookie: 'x'.repeat(17_000) };
  expect((await shop.anonymous.get('/v1/products', { headers })).status).toBe(431);
});
