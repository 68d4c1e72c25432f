import { id, pageQuery, time } from '@openrun/http';
import { LOCALES } from '@openrun/identity';
import { z } from 'zod';
import { noticeSchema } from '../inbox/inbox.schemas.js';
import { NOTICE_TYPES } from '../kinds/kinds.js';
import { CHANNEL_NAMES, DELIVERY_STATUSES } from '../notice.entities.js';

const channel = z.enum(CHANNEL_NAMES);

const deliverySchema = z.object({
  channel,
  status: z.enum(DELIVERY_STATUSES).describe('`sent` means that the mail server or Solapi accepted it.'),
  attempts: z.int().describe('Since it was last resent.'),
  resends: z.int(),
  cause: z.string().nullable().describe('Why the last attempt failed, or why none was made.'),
  providerId: z.string().nullable().describe("Solapi's message id, or the start of the mail's Message-ID."),
  jobId: id.nullable().describe('The job that still has it, which lists every failed attempt.'),
  updatedAt: time,
});

export const historyEntrySchema = noticeSchema.extend({
  customerId: z.string(),
  bulkId: id.nullable(),
  deliveries: z.array(deliverySchema).describe('Empty for a notice that went to the inbox alone.'),
});

export const historyQuery = pageQuery.extend({
  customerId: z.string().min(1).max(255).optional(),
  orderId: id.optional(),
  bulkId: id.optional(),
  type: z.enum(NOTICE_TYPES).optional(),
  channel: channel.optional(),
  status: z.enum(DELIVERY_STATUSES).optional().describe('Notices with a delivery in this status.'),
});

export const resendSchema = z
  .strictObject({
    channel: channel.optional().describe('By default, every channel that reaches the customer.'),
  })
  .default({});

export const setupSchema = z.object({
  channels: z.array(channel).describe('The outside channels that are configured.'),
  templates: z.array(
    z.object({
      type: z.enum(NOTICE_TYPES),
      locale: z.enum(LOCALES),
      text: z.string().describe('As it is to be registered with Kakao.'),
      alimtalkTemplateId: z.string().nullable(),
    }),
  ),
});

export type HistoryEntry = z.output<typeof historyEntrySchema>;
export type HistoryQuery = z.output<typeof historyQuery>;
export type Resend = z.output<typeof resendSchema>;
export type Setup = z.output<typeof setupSchema>;
