import { z } from 'zod';

export function wholeNumber(min: number, max: number): z.ZodCoercedNumber {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
}

export function flag(): z.ZodCodec<z.ZodString, z.ZodBoolean> {
  return z.stringbool({ error: 'must be true or false' });
}

/** Comma-separated values. */
export function list<Item>(item: z.ZodType<Item, string>): z.ZodType<Item[], string> {
  return z
    .string()
    .transform((value) => value.split(',').map((part) => part.trim()))
    .pipe(z.array(item));
}
