import { id, text, time } from '@openrun/http';
import { z } from 'zod';
import { CHANNEL_NAMES } from '../notice.entities.js';
import type { BulkNotice } from './bulk-notice.entity.js';

const channels = z.array(z.enum(CHANNEL_NAMES));

/** Title, text and template together stay within Alimtalk's 1,000 characters and a text message's 2,000 bytes. */
export const newBulkNoticeSchema = z
  .strictObject({
    title: text(100).refine((title) => !/[\r\n]/.test(title), 'must be one line'),
    text: text(800),
    productId: id.optional().describe('Tell everyone who paid for this product and has not cancelled it.'),
    customerIds: z
      .array(z.string().min(1).max(255))
      .min(1)
      .max(1000)
      .optional()
      .describe('Or tell these customers.'),
    channels: channels
      .max(CHANNEL_NAMES.length)
      .optional()
      .describe('The outside channels to use, beside the inbox. By default all that are configured.'),
  })
  .refine(({ productId, customerIds }) => !productId !== !customerIds, {
    path: ['productId'],
    error: 'send either productId or customerIds',
  });

export const bulkNoticeSchema = z.object({
  id,
  title: z.string(),
  text: z.string(),
  productId: id.nullable(),
  channels,
  status: z
    .enum(['posting', 'sending', 'done', 'cancelled'])
    .describe('`posting` while inboxes are being filled, during which the figures still grow.'),
  recipients: z.int().describe('Customers who have it in their inbox.'),
  deliveries: z
    .object({ total: z.int(), pending: z.int(), sent: z.int(), failed: z.int(), skipped: z.int() })
    .describe('Its emails and Alimtalk messages.'),
  staffId: z.string(),
  createdAt: time,
});

export type NewBulkNotice = z.output<typeof newBulkNoticeSchema>;
export type BulkNoticeView = z.output<typeof bulkNoticeSchema>;

export function toBulkNoticeView(bulk: BulkNotice): BulkNoticeView {
  const { pending, sent, failed, skipped } = bulk;
  return {
    id: bulk.id,
    title: bulk.title,
    text: bulk.text,
    productId: bulk.productId,
    channels: bulk.channels,
    status: statusOf(bulk),
    recipients: bulk.recipients,
    deliveries: { total: pending + sent + failed + skipped, pending, sent, failed, skipped },
    staffId: bulk.staffId,
    createdAt: bulk.createdAt.toISOString(),
  };
}

function statusOf({ cancelledAt, reached, pending }: BulkNotice): BulkNoticeView['status'] {
  if (cancelledAt) return 'cancelled';
  if (reached !== null) return 'posting';
  return pending > 0 ? 'sending' : 'done';
}
