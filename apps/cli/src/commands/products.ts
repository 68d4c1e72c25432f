import type { ProductImportReport } from '@openrun/catalog';
import { Command } from 'commander';
import { exportCommand } from '../files/run-export.js';
import { COMMAND_LINE, importCommand } from '../files/run-import.js';
import { rowsInWords } from '../files/rows-in-words.js';

const importProducts = importCommand(
  'Add or update products by sku: all of the file, or none',
  async (app) => {
    const { ImportProducts, productImportQuery } = await import('@openrun/catalog');
    return {
      query: productImportQuery,
      run: (file, options) => app.get(ImportProducts).import(file, COMMAND_LINE, options),
      summarize: ({ rows, currency, created, updated, unchanged, stockKept }: ProductImportReport) =>
        `${rowsInWords(rows)}, priced in ${currency}: ${created} created, ${updated} updated, ${unchanged} unchanged.` +
        (stockKept > 0 ? ` The stock of ${stockKept} was kept; --overwrite-stock would set it.` : ''),
    };
  },
).option(
  '--overwrite-stock',
  "set each stock to the file's figure, even if units were sold since it was written",
);

const exportProducts = exportCommand(
  'Write the catalog as CSV that can be edited and imported again',
  async (app) => {
    const { ExportProducts } = await import('@openrun/catalog');
    return app.get(ExportProducts).export();
  },
);

export const productsCommand = new Command('products')
  .description('Import or export the catalog')
  .addCommand(importProducts)
  .addCommand(exportProducts);
