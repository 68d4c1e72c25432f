import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { silently } from '../progress.js';
import { cached } from './cache.js';

const dirs = new Set<string>();
afterAll(() => Promise.all([...dirs].map((dir) => rm(dir, { recursive: true }))));

async function put(dir: string, file: string) {
  dirs.add(dir);
  await mkdir(dir);
  await writeFile(join(dir, file), '');
}

test('callers who want one download at once install it once, and all get it whole', async () => {
  let installs = 0;
  const download = {
    name: `test-${randomUUID()}`,
    label: '',
    findTool: () => '',
    install: (dir) => put(dir, `file-${++installs}`),
  };

  const listings = await Promise.all([1, 2, 3].map(async () => readdir(await cached(download, silently))));

  expect(installs).toBe(1);
  for (const listing of listings) expect(listing).toContain('file-1');
});

test('what an interrupted download left is thrown away', async () => {
  const download = { name: `test-${randomUUID()}`, label: '', findTool: () => '' };
  const interrupted = (dir) => put(dir, 'half').then(() => Promise.reject(new Error('connection lost')));
  await expect(cached({ ...download, install: interrupted }, silently)).rejects.toThrow('connection lost');

  const dir = await cached({ ...download, install: (dir) => put(dir, 'whole') }, silently);

  expect(await readdir(dir)).toEqual(['.complete', 'whole']);
});
