import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from './free-port.js';
import { ServerProcess } from './server-process.js';

const dir = mkdtempSync(join(tmpdir(), 'openrun-server-'));
afterAll(() => rmSync(dir, { recursive: true }));

function nodeServer(port: number, script: string) {
  const logFile = join(dir, `${port}.log`);
  return new ServerProcess({
    name: 'Echo',
    port,
    program: process.execPath,
    args: ['-e', script],
    logFile,
    readyLine: 'up',
  });
}

test('a frozen server answers only once it is thawed, and a restarted one on the same port', async () => {
  const port = await freePort();
  const server = nodeServer(
    port,
    `require('http').createServer((_, reply) => reply.setHeader('connection', 'close').end(String(process.pid)))
      .listen(${port}, '127.0.0.1', () => console.log('up'))`,
  );
  const ask = async (signal?: AbortSignal) =>
    Number(await (await fetch(`http://127.0.0.1:${port}`, { signal })).text());
  await server.start();
  const firstPid = server.pid;

  server.freeze();
  await expect(ask(AbortSignal.timeout(200))).rejects.toMatchObject({ name: 'TimeoutError' });
  server.thaw();
  expect(await ask()).toBe(firstPid);

  server.freeze();
  await server.restart();
  expect(await ask()).toBe(server.pid);
  expect(server.pid).not.toBe(firstPid);
  await server.stop();
});

test('a server that fails to start is reported with the end of its log', async () => {
  const server = nodeServer(await freePort(), `console.error('disk full'); process.exit(1)`);

  await expect(server.start()).rejects.toThrow(/Echo did not start.*\ndisk full/);
});
