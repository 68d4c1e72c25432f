import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';

export interface Command extends Pick<SpawnOptions, 'cwd' | 'env'> {
  program: string;
  args: string[];
}

// The subshell blocks on a pipe that only this process holds open. The kernel closes it however this process
// ends, SIGKILL included, and the subshell then kills its own group. No pid is stored, so none can go stale.
const TETHER = '(read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';

/** Starts a program that cannot outlive this process. Its output goes to a file descriptor or to pipes. */
export function spawnTethered({ program, args, cwd, env }: Command, output: number | 'pipe'): ChildProcess {
  const child = spawn('/bin/sh', ['-c', TETHER, 'sh', program, ...args], {
    cwd,
    env,
    // In a group of its own the program does not see the terminal's Ctrl-C, so servers can stop in order.
    detached: true,
    stdio: ['ignore', output, output, 'pipe'],
  });
  child.once('exit', () => child.stdio[3]?.destroy());
  return child;
}
