import { Injectable } from '@nestjs/common';
import { groupBy, Transactions, type Transaction } from '@openrun/database';
import { Problem, type Caller } from '@openrun/http';
import { Orders } from '@openrun/orders';
import {
  Findings,
  inBatches,
  quoted,
  readTable,
  type ImportOptions,
  type Table,
} from '@openrun/spreadsheets';
import { currentTraceparent } from '@openrun/telemetry';
import { ShipOrders } from '../shipments/ship-orders.js';
import { Shipment } from '../shipments/shipment.entities.js';
import type { Tracking } from '../shipments/shipments.schemas.js';
import {
  trackingLayout,
  type TrackingImportQuery,
  type TrackingImportReport,
  type TrackingRow,
} from './tracking-file.js';

const BATCH = 500;

type Options = ImportOptions & TrackingImportQuery;
type Parcel = Tracking & { orderId: string; line: number };

/** Thrown to roll a dry run back. */
class Rehearsed extends Error {
  constructor(readonly report: TrackingImportReport) {
    super('The dry run has ended.');
  }
}

@Injectable()
export class ImportTracking {
  constructor(
    private readonly transactions: Transactions,
    private readonly orders: Orders,
    private readonly shipping: ShipOrders,
  ) {}

  /** Ships what is left of each row's order: all of them, or none. A parcel that is already known is passed over. */
  async import(file: Buffer, by: Caller, options: Options = {}): Promise<TrackingImportReport> {
    const table = await readTable(file, trackingLayout(options.carrier), options);
    try {
      return await this.transactions.run(async (tx) => {
        const report = await this.shipAll(tx, table, by, options);
        if (report.dryRun) throw new Rehearsed(report);
        return report;
      });
    } catch (error) {
      if (error instanceof Rehearsed) return error.report;
      throw error;
    }
  }

  private async shipAll(
    tx: Transaction,
    table: Table<TrackingRow>,
    by: Caller,
    options: Options,
  ): Promise<TrackingImportReport> {
    const errors = table.errors.copy();
    const warnings = new Findings();
    const traceparent = currentTraceparent();
    const parcels = table.rows.map((row) => ({ ...row, carrier: row.carrier ?? options.carrier! }));
    let shipped = 0;

    // Batches follow each other in id order, as the locks within one do.
    for (const [batch, done] of inBatches(oneForEachOrder(parcels, errors), BATCH)) {
      options.onProgress?.('saving', done);
      const fresh = await this.notYetShipped(tx, batch, warnings);
      const outcomes = await this.shipping.shipAll(
        tx,
        fresh.map((parcel) => ({ ...parcel, by, traceparent })),
      );
      for (const [index, outcome] of outcomes.entries()) {
        const { line, orderId } = fresh[index]!;
        if (outcome instanceof Problem) errors.add(line, 'orderId', `${quoted(orderId)}: ${outcome.message}`);
        else shipped += 1;
      }
    }
    errors.refuseIfAny();
    return {
      dryRun: options.dryRun ?? false,
      rows: parcels.length,
      shipped,
      unchanged: parcels.length - shipped,
      ignoredColumns: table.ignoredColumns,
      warningCount: warnings.count,
      warnings: warnings.list(),
    };
  }

  /** Looks under the orders' locks, so that of two imports of one file the second sees the first's parcels. */
  private async notYetShipped(tx: Transaction, parcels: Parcel[], warnings: Findings): Promise<Parcel[]> {
    const orderIds = parcels.map(({ orderId }) => orderId);
    await this.orders.lock(tx, orderIds);
    const shipments = groupBy(
      await tx.select(Shipment, 'WHERE order_id IN (?)', [orderIds]),
      ({ orderId }) => orderId,
    );
    return parcels.filter((parcel) => {
      const known = shipments.get(parcel.orderId)?.find((shipment) => isSameParcel(shipment, parcel));
      if (known && known.carrier !== parcel.carrier) {
        warnings.add(
          parcel.line,
          'carrier',
          `stays ${quoted(known.carrier)}, with which this parcel was already shipped`,
        );
      }
      return !known;
    });
  }
}

/** A file made from an export of items repeats each order, which is harmless while its rows agree. */
function oneForEachOrder(parcels: Parcel[], errors: Findings): Parcel[] {
  const firsts = new Map<string, Parcel>();
  for (const parcel of parcels) {
    const first = firsts.get(parcel.orderId);
    if (!first) firsts.set(parcel.orderId, parcel);
    else if (!isSameParcel(first, parcel) || first.carrier !== parcel.carrier) {
      errors.add(
        parcel.line,
        'trackingNumber',
        `line ${first.line} gives this order another parcel; a file ships each order in one`,
      );
    }
  }
  return [...firsts.values()].sort((a, b) => (a.orderId < b.orderId ? -1 : 1));
}

/** Carriers print a number with or without dashes, and Excel drops its leading zeros. */
function isSameParcel(...parcels: [Tracking, Tracking]): boolean {
  const [a, b] = parcels.map(({ trackingNumber }) => trackingNumber.replace(/^0+|[\s-]/g, '').toUpperCase());
  return a === b;
}
