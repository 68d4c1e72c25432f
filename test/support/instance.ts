import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/apps/cli/src/main.js', import.meta.url));

export type Settings = Record<string, string | number | undefined>;

export function toEnvironment(settings: Settings): NodeJS.ProcessEnv {
  const given = Object.entries(settings).map(([name, value]) => [name, String(value ?? '')]);
  return { PATH: process.env.PATH, ...Object.fromEntries(given) };
}

/** Runs the built `openrun serve` as a child process, and resolves once it listens. */
export async function startInstance(settings: Settings, { roles = '', nodeArguments = [] as string[] } = {}) {
  const child = spawn(
    process.execPath,
    [...nodeArguments, CLI, 'serve', ...(roles ? ['--roles', roles] : [])],
    {
      env: toEnvironment(settings),
      stdio: ['ignore', 'inherit', 'pipe'],
    },
  );
  const exited = once(child, 'close').then(([code]) => code as number | null);
  const log: string[] = [];

  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stderr).on('line', (line) => {
      log.push(line);
      if (process.env.SHOW_LOG) process.stderr.write(`${line}\n`);
      if (line.includes('"msg":"Listening"')) resolve(JSON.parse(line).url);
    });
    void exited.then((code) => reject(new Error(`The server exited with ${code}:\n${log.join('\n')}`)));
  });

  const end = (signal: NodeJS.Signals) => (child.kill(signal), exited);
  return {
    url,
    pid: child.pid!,
    log,
    exited,
    stop: () => end('SIGTERM'),
    kill: () => end('SIGKILL'),
    freeze: () => child.kill('SIGSTOP'),
    thaw: () => child.kill('SIGCONT'),
  };
}

export type Instance = Awaited<ReturnType<typeof startInstance>>;
