import { SettingsError, ShopSettings } from '@openrun/settings';
import type { DataSource } from 'typeorm';
import { TablesMigration } from './migrations.js';
import type { Role } from './roles.js';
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
 * Stored amounts mean nothing without their currency, so the database keeps the one that it was first opened with.
 * A setting that is left out is taken from there, and not from its default.
 */
export function settleShop(dataSource: DataSource, roles: readonly Role[]): Promise<ShopSettings> {
  return runAs('maintenance', async () => {
    const { env } = process;
    const given = new ShopSettings(env);
    await dataSource.query('INSERT INTO shop VALUES (1, ?, ?) ON DUPLICATE KEY UPDATE id = id', [
      given.CURRENCY,
      given.SHOP_TIME_ZONE,
    ]);
    const [stored] = await dataSource.query('SELECT currency, time_zone AS zone FROM shop');
    if (env.CURRENCY && given.CURRENCY !== stored.currency) {
      await dataSource.destroy();
      throw new SettingsError([
        `CURRENCY: is ${given.CURRENCY}, but the amounts in this database are in ${stored.currency}. ` +
          `Leave it unset, or use a new database for a shop in ${given.CURRENCY}.`,
      ]);
    }
    const zone = env.SHOP_TIME_ZONE || stored.zone;
    // A command may read one file in another zone. Only a server moves the shop.
    if (zone !== stored.zone && roles.length > 0)
      await dataSource.query('UPDATE shop SET time_zone = ?', [zone]);
    return new ShopSettings({ ...env, CURRENCY: stored.currency, SHOP_TIME_ZONE: zone });
  });
}
