import { SettingsError, ShopSettings } from '@openrun/settings';
import type { DataSource } from 'typeorm';
import { TablesMigration } from './migrations.js';
import type { Role } from './roles.js';
import type { Transaction } from './transaction.js';
import { runAs } from './work-context.js';

export class CreateShop1798900000001 extends TablesMigration {
  protected readonly tables = {
    shop: `
      id TINYINT NOT NULL PRIMARY KEY,
      currency CHAR(3) NOT NULL,
      time_zone VARCHAR(64) NOT NULL`,
  };
}

/**
 * Stored amounts mean nothing without their currency, so the database keeps the first that it is given or served in.
 * A setting that is left out is taken from there, and not from its default.
 */
export function settleShop(dataSource: DataSource, roles: readonly Role[]): Promise<ShopSettings> {
  return runAs('maintenance', async () => {
    const { env } = process;
    const given = new ShopSettings(env);
    const serves = roles.length > 0;
    // A command that merely falls back on the default must not choose it for the shop.
    if (serves || env.CURRENCY) {
      await dataSource.query('INSERT INTO shop VALUES (1, ?, ?) ON DUPLICATE KEY UPDATE id = id', [
        given.CURRENCY,
        given.SHOP_TIME_ZONE,
      ]);
    }
    const [stored] = await dataSource.query('SELECT currency, time_zone AS zone FROM shop');
    if (!stored) return given;
    if (env.CURRENCY && given.CURRENCY !== stored.currency) {
      await dataSource.destroy();
      throw otherCurrency(given.CURRENCY, stored.currency);
    }
    const zone = env.SHOP_TIME_ZONE || stored.zone;
    // A command may read one file in another zone. Only a server moves the shop.
    if (zone !== stored.zone && serves) await dataSource.query('UPDATE shop SET time_zone = ?', [zone]);
    return new ShopSettings({ ...env, CURRENCY: stored.currency, SHOP_TIME_ZONE: zone });
  });
}

/** For work that may store a database's first amounts from a command. Their currency commits with them, or not at all. */
export async function keepCurrency(
  tx: Transaction,
  { CURRENCY, SHOP_TIME_ZONE }: ShopSettings,
): Promise<void> {
  const [stored] = await tx.query<{ currency: string }>('SELECT currency FROM shop');
  // If a starting server gets there first, this fails and the transaction reruns.
  if (!stored) await tx.execute('INSERT INTO shop VALUES (1, ?, ?)', [CURRENCY, SHOP_TIME_ZONE]);
  else if (stored.currency !== CURRENCY) throw otherCurrency(CURRENCY, stored.currency);
}

function otherCurrency(given: string, stored: string): SettingsError {
  return new SettingsError([
    `CURRENCY: is ${given}, but the amounts in this database are in ${stored}. ` +
      `Leave it unset, or use a new database for a shop in ${given}.`,
  ]);
}
