import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { writePrivateFile } from './create-atomically.js';
import { dataDirectory, isClaimed } from './data-directory.js';

export type Transport = 'kafka' | 'direct';

/** How to reach a stack, under the names of the server's own settings. */
export type StackSettings = {
  DATABASE_URL: string;
  /** Absent on the direct transport. */
  KAFKA_BROKERS?: string;
  EVENT_TRANSPORT: Transport;
};

/** What `openrun start` adds to its stack's settings. */
export type ShopSettings = {
  JWT_SECRET: string;
  PAYMENT_GATEWAY: string;
  OPENRUN_URL: string;
  /** `true` if the stack runs the database itself, and `false` if it was given one. */
  PRIVATE_DATABASE: string;
  STAFF_EMAIL: string;
  STAFF_PASSWORD: string;
};

export type LocalShop = StackSettings & Partial<ShopSettings>;

export function stackEnvFile(dir: string): string {
  return join(dir, 'stack.env');
}

/** The file suits both a shell's `source` and `node --env-file`. */
export function writeStackEnv(dir: string, settings: LocalShop): Promise<void> {
  const quote = (value: string): string =>
    /^[\w@%+=:,./-]*$/.test(value) ? value : `'${value.replaceAll("'", `'\\''`)}'`;
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${quote(value)}\n`);
  return writePrivateFile(stackEnvFile(dir), lines.join(''));
}

export function removeStackEnv(dir: string): Promise<void> {
  return rm(stackEnvFile(dir), { force: true });
}

/**
 * The settings of what runs in a data directory, or undefined if nothing does. Under `openrun stack` there are
 * only the servers' settings; under `openrun start` the shop's too.
 */
export async function readLocalShop(dir: string = dataDirectory()): Promise<LocalShop | undefined> {
  if (!existsSync(stackEnvFile(dir)) || !(await isClaimed(dir))) return undefined;
  return parseEnv(await readFile(stackEnvFile(dir), 'utf8')) as LocalShop;
}
