import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { z } from 'zod';
import { writePrivateFile } from './create-atomically.js';

/** What an earlier run left in `file`, or undefined on the first. */
export async function recall<T>(file: string, schema: z.ZodType<T>): Promise<T | undefined> {
  if (!existsSync(file)) return undefined;
  const text = await readFile(file, 'utf8');
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the file, which may hold a password.
    throw new Error(`${file} is damaged. Restore it, or delete it to have it written anew.`);
  }
}

export function remember(file: string, value: object): Promise<void> {
  return writePrivateFile(file, `${JSON.stringify(value, null, 2)}\n`);
}
