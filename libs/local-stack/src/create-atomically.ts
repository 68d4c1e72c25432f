import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';

/** Has `fill` prepare `dir` under another name, so that an interrupted attempt is never taken for data. */
export async function createDirectoryOnce(
  dir: string,
  fill: (draft: string) => Promise<unknown>,
): Promise<void> {
  if (existsSync(dir)) return;
  const draft = `${dir}.draft`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { recursive: true, mode: 0o700 });
  await fill(draft);
  await rename(draft, dir);
}

/** Writes a file that only its owner can read, and that a reader sees whole or not at all. */
export async function writePrivateFile(file: string, text: string): Promise<void> {
  const draft = `${file}.draft`;
  await writeFile(draft, text, { mode: 0o600, flush: true });
  await rename(draft, file);
}
