import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { lock } from 'proper-lockfile';
import type { Progress } from '../progress.js';

export interface Download {
  /** Its directory in the cache. It holds the version, so that changing the version downloads afresh. */
  name: string;
  label: string;
  /** Finds the tool to install with. It is called only if the download is missing. */
  findTool(): string | Promise<string>;
  /** Fills `dir`, which does not exist yet. */
  install(dir: string, tool: string): Promise<unknown>;
}

/**
 * The directory of a download in the per-user cache, installed first if need be. Conda environments cannot be
 * moved, so a finished one is told from an interrupted one by a marker that is written last.
 */
export async function cached(download: Download, progress: Progress): Promise<string> {
  const cache = envPaths('openrun', { suffix: '' }).cache;
  const dir = join(cache, download.name);
  const marker = join(dir, '.complete');
  if (existsSync(marker)) return dir;

  const tool = await download.findTool();
  await mkdir(cache, { recursive: true });
  await progress(download.label, async () => {
    const retries = { retries: 3600, factor: 1, minTimeout: 500 };
    const release = await lock(dir, { realpath: false, retries });
    try {
      if (existsSync(marker)) return;
      await rm(dir, { recursive: true, force: true });
      await download.install(dir, tool);
      await writeFile(marker, '');
    } finally {
      await release();
    }
  });
  return dir;
}
