import { z } from 'zod';

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/**
 * Extend it with a list's filters. `cursor` arrives as the sort values of the previous page's last row:
 * select the `limit + 1` rows after those, and hand them to `toPage`.
 */
export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(100).default(20),
  cursor: z
    .string()
    .max(1000)
    .transform((cursor) => Buffer.from(cursor, 'base64url').toString().split('\0'))
    .refine((parts) => parts.length > 1 && parts[0] === '', 'must be the nextCursor of an earlier page')
    .transform((parts) => parts.slice(1))
    .optional(),
});

export type PageQuery = z.output<typeof pageQuery>;

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

export function toPage<Row>(
  rows: Row[],
  limit: number,
  sortValues: (row: Row) => (string | number)[],
): Page<Row> {
  const items = rows.slice(0, limit);
  if (rows.length <= limit) return { items, nextCursor: null };
  return { items, nextCursor: toCursor(sortValues(items.at(-1)!)) };
}

export function toCursor(sortValues: (string | number)[]): string {
  return Buffer.from(['', ...sortValues].join('\0')).toString('base64url');
}
