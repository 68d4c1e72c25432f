import { z } from 'zod';

/** Ids are opaque, so any short text is a well-formed one, and an unknown one is "not found". */
export const id = z.string().min(1).max(64);

/** Low enough that the largest order stays far inside the integers that JSON holds exactly. */
export const money = z.int().min(0).max(10_000_000_000).describe("In the minor unit of the shop's currency.");

/** A time in an answer or an event. */
export const time = z.iso.datetime();

/** A time in a request: RFC 3339, with any offset. */
export const timeInput = z.iso
  .datetime({ offset: true })
  .transform((value) => new Date(value))
  .refine(
    (date) => date.getUTCFullYear() >= 1970 && date.getUTCFullYear() < 9999,
    'must be between 1970 and 9998',
  );

/** What a person typed: trimmed, not empty, and storable without change. */
export function text(maxLength: number): z.ZodString {
  return z
    .string()
    .trim()
    .min(1, 'must not be empty')
    .max(maxLength, `must be at most ${maxLength} characters`)
    .refine(
      (value) => value.isWellFormed() && !/[^\P{Cc}\t\n\r]/u.test(value),
      'must not hold control characters',
    );
}

/** For text that reaches notices and webhooks, where a second line could pass for the shop's own words. */
export function oneLine(maxLength: number): z.ZodString {
  return text(maxLength).regex(/^[^\t\n\r]*$/, 'must be one line');
}
