import type { z } from 'zod';

/** Checks a command's options with its route's query schema, so that the two accept the same. */
export function parseOptions<Query>(schema: z.ZodType<Query>, options: object): Query {
  const query = Object.fromEntries(Object.entries(options).map(([name, value]) => [name, String(value)]));
  const { data, error } = schema.safeParse(query);
  if (!error) return data;
  const flagOf = (name: unknown): string => String(name).replace(/[A-Z]/g, '-$&').toLowerCase();
  throw new Error(error.issues.map(({ path, message }) => `--${flagOf(path[0])}: ${message}`).join('\n'));
}
