import { TablesMigration } from '@openrun/database';

/** Its one row is locked by the import that is running, on whichever instance. */
export class CreateImportLock1798900320000 extends TablesMigration {
  protected readonly tables = { product_import_lock: 'id TINYINT NOT NULL PRIMARY KEY' };
}
