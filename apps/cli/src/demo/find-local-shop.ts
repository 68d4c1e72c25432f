import { dataDirectory, readLocalShop } from '@openrun/local-stack';

export interface ShopAddress {
  url: string;
  jwtSecret: string;
}

/**
 * The demo's orders cannot be taken back, so it goes only by what `openrun start` wrote in DATA_DIR. It takes no
 * address or secret from an option or the environment, where a production shop's may be lying about.
 */
export async function findLocalShop(consent: { allowGivenDatabase?: boolean }): Promise<ShopAddress> {
  const { OPENRUN_URL: url, JWT_SECRET: jwtSecret, PRIVATE_DATABASE } = (await readLocalShop()) ?? {};
  if (!url || !jwtSecret) {
    throw new Error(
      `No local shop is running in ${dataDirectory()}.\n` +
        'Run `npm start` or `openrun start` in another terminal, or set DATA_DIR to the directory of one.',
    );
  }
  if (PRIVATE_DATABASE !== 'true' && !consent.allowGivenDatabase) {
    throw new Error(
      'This shop was started with a DATABASE_URL, and the demo would leave made-up orders in that database.\n' +
        'If it holds nothing real, run the demo with --allow-given-database.',
    );
  }
  return { url, jwtSecret };
}
