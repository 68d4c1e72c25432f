import { Test } from '@nestjs/testing';
import { schema } from '@openrun/database';
import { log } from '@openrun/telemetry';
import { DataSource } from 'typeorm';
import { AppModule } from '../../apps/server/src/app.module.js';
import { Shop } from '../support/index.js';
import { toEnvironment } from '../support/instance.js';

log.level = 'silent';

const environment = { ...process.env };
let shop: Shop;

/** Builds the whole application, which migrates, and returns what it believes about its tables. */
async function boot() {
  const module = await Test.createTestingModule({ imports: [AppModule.forRoles([])] })
    .setLogger({ log() {}, warn() {}, error() {} })
    .compile();
  const { entityMetadatas } = module.get(DataSource);
  await module.close();
  return entityMetadatas;
}

const applied = async () =>
  (await shop.database.query('SELECT name FROM migrations')).map(({ name }) => name).sort();
const declared = () => [...schema.migrations].map(({ name }): string => name).sort();
const columns = () =>
  shop.database.query(
    `SELECT table_name AS \`table\`, column_name AS name, data_type AS type, is_nullable AS nullable,
            column_key = 'PRI' AS \`primary\`
     FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name <> 'migrations' ORDER BY 1, 2`,
  );

beforeAll(async () => {
  shop = await Shop.prepare();
  Object.assign(process.env, toEnvironment(shop.settings));
});

afterAll(async () => {
  process.env = environment;
  await shop.close();
});

test('instances that start together apply each migration once', async () => {
  await Promise.all([boot(), boot()]);
  expect(await applied()).toEqual(declared());
});

test('every entity has the columns, types and primary key of its migrated table', async () => {
  // The entity says how a value is read, and the migration how much room it has.
  const family = (type: string) =>
    type.replace(/^(simple-json|\w*text|\w*char)$/, 'text').replace(/^(boolean|tinyint|smallint)$/, 'int');
  const entities = await boot();
  const stored = await columns();

  const expected = entities.flatMap(({ tableName: table, columns }) =>
    columns.map(({ databaseName: name, type, isNullable, isPrimary }) => ({
      table,
      name,
      type: family(String(type)),
      primary: Number(isPrimary),
      nullable: expect.stringMatching(isNullable ? 'YES' : 'YES|NO'),
    })),
  );
  const actual = stored
    .filter(({ table }) => entities.some(({ tableName }) => tableName === table))
    .map((column) => ({ ...column, type: family(column.type) }));
  const byName = (all) => Object.fromEntries(all.map((column) => [`${column.table}.${column.name}`, column]));
  expect(byName(actual)).toEqual(byName(expected));
});

test('every migration can run again after being interrupted part of the way', async () => {
  await boot();
  const before = await columns();
  await shop.database.query('DELETE FROM migrations');
  await shop.database.query('DROP TABLE jobs');

  await boot();
  expect(await applied()).toEqual(declared());
  expect(await columns()).toEqual(before);
  expect(await shop.database.query('SELECT lane FROM relay_lanes')).toHaveLength(16);
});

test('a database that a newer version migrated is refused', async () => {
  await boot();
  await shop.database.query(
    "INSERT INTO migrations (timestamp, name) VALUES (4e12, 'AddGiftCards4000000000000')",
  );
  await expect(boot()).rejects.toThrow('migrated by a newer Openrun (it has AddGiftCards4000000000000)');
});
