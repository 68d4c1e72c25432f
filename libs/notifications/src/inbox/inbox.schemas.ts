import { id, pageQuery, time } from '@openrun/http';
import { z } from 'zod';
import { NOTICE_TYPES } from '../kinds/kinds.js';
import type { Template } from '../kinds/notice-kind.js';
import type { Notice } from '../notice.entities.js';

export const MAX_UNREAD_COUNT = 1000;

export const noticeSchema = z.object({
  id,
  type: z.enum(NOTICE_TYPES),
  title: z.string().describe("Plain text, in the customer's language."),
  body: z.string().describe('Plain text, with line breaks.'),
  orderId: id.nullable(),
  data: z.record(z.string(), z.unknown()).describe('The ids and figures behind the text, such as `roomId`.'),
  readAt: time.nullable(),
  createdAt: time,
});

export const inboxQuery = pageQuery.extend({
  unread: z.stringbool().optional().describe('True lists only what is unread.'),
});

export const unreadSchema = z.object({ unread: z.int().describe(`Counted up to ${MAX_UNREAD_COUNT}.`) });

export const readAllSchema = z
  .strictObject({
    upTo: id.optional().describe('The newest notice that the customer has seen. Later ones stay unread.'),
  })
  .default({});

export type NoticeView = z.output<typeof noticeSchema>;
export type InboxQuery = z.output<typeof inboxQuery>;
export type Unread = z.output<typeof unreadSchema>;
export type ReadAll = z.output<typeof readAllSchema>;

export function toNoticeView(
  { id, type, orderId, facts, readAt, createdAt }: Notice,
  { title, body }: Template,
): NoticeView {
  return {
    id,
    type,
    title,
    body,
    orderId,
    data: facts,
    readAt: readAt?.toISOString() ?? null,
    createdAt: createdAt.toISOString(),
  };
}
