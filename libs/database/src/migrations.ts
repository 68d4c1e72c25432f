import { log } from '@openrun/telemetry';
import { MigrationExecutor, type DataSource, type MigrationInterface, type QueryRunner } from 'typeorm';
import { runAs } from './work-context.js';

/** Lock names are server-wide and at most 64 characters. */
const LOCK = "CONCAT('openrun-migrations-', LEFT(SHA2(DATABASE(), 256), 32))";

/** Applies pending migrations. Instances that start together take turns, so each migration runs once. */
export function migrate(dataSource: DataSource): Promise<DataSource> {
  return runAs('maintenance', async () => {
    const runner = dataSource.createQueryRunner();
    try {
      const [{ held }] = await runner.query(`SELECT GET_LOCK(${LOCK}, 1800) AS held`);
      if (held !== 1) throw new Error('Another instance has been migrating this database for half an hour.');
      await applyPending(dataSource, runner);
      await runner.query(`DO RELEASE_LOCK(${LOCK})`);
      await runner.release();
      return dataSource;
    } catch (error) {
      await dataSource.destroy();
      throw error;
    }
  });
}

async function applyPending(dataSource: DataSource, runner: QueryRunner): Promise<void> {
  const executor = new MigrationExecutor(dataSource, runner);
  // MySQL commits after each DDL statement whatever is asked, so every migration must be safe to rerun.
  executor.transaction = 'none';

  const known = new Set(dataSource.migrations.map((migration) => migration.constructor.name));
  const unknown = (await executor.getExecutedMigrations()).find(({ name }) => !known.has(name));
  if (unknown) {
    throw new Error(
      `This database was migrated by a newer Openrun (it has ${unknown.name}). Run that version or a later one.`,
    );
  }
  const applied = await executor.executePendingMigrations();
  if (applied.length > 0) log.info({ migrations: applied.map(({ name }) => name) }, 'Migrated the database');
}

/**
 * A migration that creates tables, given as name → columns and keys. Their text compares byte for byte, trailing
 * spaces included; a query that wants a looser match asks for `COLLATE utf8mb4_unicode_ci`.
 */
export abstract class TablesMigration implements MigrationInterface {
  protected abstract readonly tables: Record<string, string>;

  async up(runner: QueryRunner): Promise<void> {
    const [{ version }] = await runner.query('SELECT VERSION() AS version');
    const collation = /mariadb/i.test(version) ? 'utf8mb4_nopad_bin' : 'utf8mb4_0900_bin';
    for (const [name, definition] of Object.entries(this.tables)) {
      await runner.query(
        `CREATE TABLE IF NOT EXISTS ${name} (${definition}) ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = ${collation}`,
      );
    }
  }

  async down(runner: QueryRunner): Promise<void> {
    for (const name of Object.keys(this.tables).reverse()) await runner.query(`DROP TABLE IF EXISTS ${name}`);
  }
}
