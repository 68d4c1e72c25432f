import type { Stack } from '@openrun/local-stack';
import type { Server } from '@openrun/server';
import type { Tenant } from './run-on-stack.js';
import { shopSecrets } from './shop-secrets.js';

/** Runs every role on the stack, for this machine alone and with no real payments. */
export async function openShop(stack: Stack): Promise<Tenant> {
  const secrets = await shopSecrets(stack.dataDir);
  const settings = { JWT_SECRET: process.env.JWT_SECRET || secrets.jwtSecret, PAYMENT_GATEWAY: 'sandbox' };
  Object.assign(process.env, stack.settings, settings, { HOST: '127.0.0.1' });
  process.env.LOG_LEVEL ||= 'warn';

  // The shop's code is imported only now, because its logger reads LOG_LEVEL as it loads.
  const { seedShop } = await import('./seed-shop.js');
  const { welcome } = await import('./welcome.js');
  const server = await listen();
  await seedShop(server.app, secrets);
  await stack.publish({
    ...settings,
    OPENRUN_URL: server.url,
    PRIVATE_DATABASE: String(stack.mysql !== undefined),
    STAFF_EMAIL: secrets.staffEmail,
    STAFF_PASSWORD: secrets.staffPassword,
  });
  return { welcome: await welcome(server, stack, secrets), close: () => server.close() };
}

async function listen(): Promise<Server> {
  const { startServer } = await import('@openrun/server');
  try {
    return await startServer();
  } catch (error) {
    const { code, port } = error as { code?: string; port?: number };
    if (code !== 'EADDRINUSE') throw error;
    throw new Error(`Port ${port} is in use. Set PORT to another, or to 0 for any free one.`);
  }
}
