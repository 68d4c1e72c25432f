import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { check, lock, type LockOptions } from 'proper-lockfile';

const STALE_MS = 5000;

export function dataDirectory(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env.DATA_DIR || '.openrun');
}

/** Claims `dir` for one stack, and returns how to give it up. A killed owner's claim lapses in five seconds. */
export async function claimDataDirectory(dir: string): Promise<() => Promise<void>> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  try {
    const retries = { retries: STALE_MS / 250 + 6, factor: 1, minTimeout: 250 };
    return await lock(dir, { ...lockOptions(dir), update: 1000, retries });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    throw new Error(`Openrun is already running in ${dir}. Stop it, or set another DATA_DIR.`);
  }
}

export function isClaimed(dir: string): Promise<boolean> {
  return check(dir, lockOptions(dir));
}

function lockOptions(dir: string): LockOptions {
  return { lockfilePath: join(dir, 'stack.lock'), stale: STALE_MS };
}
