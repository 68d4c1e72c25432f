import { readFileSync } from 'node:fs';
import { DefaultNamingStrategy, type DataSourceOptions } from 'typeorm';
import type { DatabaseSettings } from './database.settings.js';
import type { Pools } from './pools.js';
import { schema } from './schema.js';

class SnakeCaseColumns extends DefaultNamingStrategy {
  override columnName(property: string): string {
    return property.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  }
}

export function dataSourceOptions(settings: DatabaseSettings, pools: Pools): DataSourceOptions {
  const { DATABASE_URL, DATABASE_TLS, DATABASE_CA_FILE, DATABASE_WAIT_MS } = settings;
  return {
    type: 'mysql',
    driver: pools,
    url: DATABASE_URL,
    ssl:
      DATABASE_TLS === 'verify'
        ? {
            rejectUnauthorized: true,
            verifyIdentity: true,
            ca: DATABASE_CA_FILE && readFileSync(DATABASE_CA_FILE, 'utf8'),
          }
        : undefined,
    connectTimeout: DATABASE_WAIT_MS,
    charset: 'utf8mb4_unicode_ci',
    timezone: 'Z',
    // Money, counts and sums arrive as numbers. A BIGINT past 2^53 arrives as a string, and so stays exact.
    bigNumberStrings: false,
    extra: {
      decimalNumbers: true,
      // Without TLS, MySQL wants a user's first login after each restart encrypted with a key that it hands out.
      allowPublicKeyRetrieval: DATABASE_TLS === 'off',
    },
    // For `Statements`. Every value is escaped, so none can end a statement.
    multipleStatements: true,
    trace: false,
    namingStrategy: new SnakeCaseColumns(),
    entities: [...schema.entities],
    migrations: [...schema.migrations],
  };
}
