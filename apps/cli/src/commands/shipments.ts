import type { TrackingImportReport } from '@openrun/fulfilment';
import { Command } from 'commander';
import { COMMAND_LINE, importCommand } from '../files/run-import.js';
import { rowsInWords } from '../files/rows-in-words.js';

const importTracking = importCommand(
  'Ship orders from a file of tracking numbers; safe to repeat',
  async (app) => {
    const { ImportTracking, trackingImportQuery } = await import('@openrun/fulfilment');
    return {
      query: trackingImportQuery,
      run: (file, options) =>
        app.get(ImportTracking).import(file, { id: COMMAND_LINE, role: 'staff' }, options),
      summarize: ({ rows, shipped, unchanged }: TrackingImportReport) =>
        `${rowsInWords(rows)}: ${shipped} shipped, ${unchanged} already shipped.`,
    };
  },
).option('--carrier <name>', 'the carrier of the rows that name none');

export const shipmentsCommand = new Command('shipments')
  .description('Import tracking numbers')
  .addCommand(importTracking);
