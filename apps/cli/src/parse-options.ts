import type { z } from 'zod';

/** Checks a command's options with its route's schema, so that the two accept the same. */
export function parseOptions<Parsed>(schema: z.ZodType<Parsed>, options: object): Parsed {
  const { data, error } = schema.safeParse(options);
  if (!error) return data;
  throw new Error(error.issues.map(({ path, message }) => `${asTyped(path)}: ${message}`).join('\n'));
}

/** For the schema of a query string, in which flags and numbers are text too. */
export function parseAsQuery<Query>(schema: z.ZodType<Query>, options: object): Query {
  const texts = Object.entries(options).map(([name, value]) => [name, String(value)]);
  return parseOptions(schema, Object.fromEntries(texts));
}

function asTyped(path: PropertyKey[]): string {
  const name = String(path.findLast((key) => typeof key === 'string'));
  // Ids are a command's arguments, and have no flag.
  return name === 'ids' ? name : `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
}
