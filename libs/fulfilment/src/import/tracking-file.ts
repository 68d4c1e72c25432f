import { id } from '@openrun/http';
import {
  codeCell,
  importOptionsSchema,
  importReportSchema,
  textCell,
  type Layout,
} from '@openrun/spreadsheets';
import { z } from 'zod';
import { trackingSchema, type Tracking } from '../shipments/shipments.schemas.js';

const MAX_ROWS = 20_000;

export interface TrackingRow extends Omit<Tracking, 'carrier'> {
  orderId: string;
  carrier?: string;
}

export function trackingLayout(defaultCarrier: string | undefined): Layout<TrackingRow> {
  const { carrier, trackingNumber } = trackingSchema.shape;
  return {
    maxRows: MAX_ROWS,
    columns: {
      orderId: {
        aliases: ['order', 'order number', 'order no', '주문번호', '주문 ID'],
        cell: textCell.pipe(id.toLowerCase()),
        required: true,
      },
      carrier: {
        aliases: ['courier', '택배사', '배송사', '배송업체'],
        cell: textCell.pipe(carrier),
        ...(defaultCarrier === undefined ? { required: true } : { blank: undefined }),
      },
      trackingNumber: {
        aliases: ['tracking', 'tracking no', '송장번호', '운송장번호'],
        cell: codeCell.pipe(trackingNumber),
        required: true,
      },
    },
  };
}

export const trackingImportQuery = importOptionsSchema.extend({
  carrier: trackingSchema.shape.carrier.optional().describe('The carrier of the rows that name none.'),
});
export type TrackingImportQuery = z.output<typeof trackingImportQuery>;

export const trackingImportSchema = importReportSchema
  .extend({
    shipped: z.int(),
    unchanged: z.int().describe('Rows whose order already has a shipment with that tracking number.'),
  })
  .meta({ id: 'TrackingImport' });
export type TrackingImportReport = z.output<typeof trackingImportSchema>;
