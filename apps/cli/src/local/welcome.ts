import { randomBytes } from 'node:crypto';
import { isOnSale, Product } from '@openrun/catalog';
import { Database } from '@openrun/database';
import { Tokens } from '@openrun/identity';
import type { Stack } from '@openrun/local-stack';
import type { Server } from '@openrun/server';
import type { ShopSecrets } from './shop-secrets.js';

const DAY_SECONDS = 24 * 60 * 60;

export async function welcome(server: Server, stack: Stack, secrets: ShopSecrets): Promise<string> {
  const { KAFKA_BROKERS } = stack.settings;
  return `
Openrun is running. Ctrl-C stops it.

  API          ${server.url}
  API docs     ${server.url}/docs
  Console      ${server.url}/console
  Staff login  ${secrets.staffEmail}  ${secrets.staffPassword}
  Events       ${KAFKA_BROKERS ? `Kafka at ${KAFKA_BROKERS}` : 'direct transport'}
  Data         ${stack.dataDir}

${await firstOrder(server)}
`;
}

async function firstOrder({ app, url }: Server): Promise<string> {
  const inStock = await app
    .get(Database)
    .select(Product, 'WHERE NOT archived AND stock > 0 ORDER BY id LIMIT 100');
  const product = inStock.find((candidate) => isOnSale(candidate, new Date()));
  if (!product) return 'To place an order, first put a product on sale.';

  // A new customer each time, who has used neither this key nor any purchase limit.
  const sub = `demo-${randomBytes(3).toString('hex')}`;
  const token = app.get(Tokens).issue({ sub, role: 'customer' }, DAY_SECONDS);
  return `Place an order:

  curl ${url}/v1/orders \\
    -H 'Authorization: Bearer ${token}' \\
    -H 'Idempotency-Key: first-order' \\
    -H 'Content-Type: application/json' \\
    -d '${JSON.stringify({ items: [{ productId: product.id, quantity: 1 }] })}'`;
}
