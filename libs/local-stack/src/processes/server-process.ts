import type { ChildProcess } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { closeSync, fstatSync, openSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { lastLines } from './run.js';
import { spawnTethered, type Command } from './tether.js';

const START_DEADLINE_MS = 180_000;
const STOP_DEADLINE_MS = 30_000;

export interface ServerDefinition extends Command {
  name: string;
  port: number;
  logFile: string;
  /** What the server logs once it takes requests. Unlike a probe, this holds whatever TLS or login it asks for. */
  readyLine: string;
}

/** One server on one port and data directory. It emits `crash` if it ends without having been asked to. */
export class ServerProcess extends EventEmitter<{ crash: [] }> {
  readonly name: string;
  readonly port: number;
  readonly logFile: string;
  private child?: ChildProcess;
  private serving = false;

  constructor(private readonly definition: ServerDefinition) {
    super();
    this.name = definition.name;
    this.port = definition.port;
    this.logFile = definition.logFile;
  }

  /** Undefined while the server is down. */
  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** Resolves once the server takes requests. */
  async start(): Promise<void> {
    if (this.child) throw new Error(`${this.name} is already running.`);
    const log = openSync(this.logFile, 'a', 0o600);
    const earlierBytes = fstatSync(log).size;
    const child = spawnTethered(this.definition, log);
    closeSync(log);
    await once(child, 'spawn');

    this.child = child;
    child.once('exit', () => {
      const crashed = this.serving;
      this.child = undefined;
      this.serving = false;
      if (crashed) this.emit('crash');
    });
    await this.untilReady(() => readFileSync(this.logFile).toString('utf8', earlierBytes));
    this.serving = true;
  }

  /** A clean shutdown, or SIGKILL if that takes too long. Does nothing to a server that is down. */
  async stop(): Promise<void> {
    const deadline = setTimeout(() => this.child?.kill('SIGKILL'), STOP_DEADLINE_MS);
    this.thaw();
    await this.end('SIGTERM');
    clearTimeout(deadline);
  }

  /** A crash: SIGKILL. */
  kill(): Promise<void> {
    return this.end('SIGKILL');
  }

  /** Stops the server if it is up, then starts it on the same port and data. */
  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** A hang: connections stay open and nothing answers, until `thaw`. */
  freeze(): void {
    this.child?.kill('SIGSTOP');
  }

  thaw(): void {
    this.child?.kill('SIGCONT');
  }

  private async end(signal: NodeJS.Signals): Promise<void> {
    if (!this.child) return;
    this.serving = false;
    this.child.kill(signal);
    await once(this.child, 'exit');
  }

  private async untilReady(readLog: () => string): Promise<void> {
    const deadline = Date.now() + START_DEADLINE_MS;
    while (this.child && Date.now() < deadline) {
      if (readLog().includes(this.definition.readyLine)) return;
      await sleep(100);
    }
    await this.kill();
    throw new Error(`${this.name} did not start. The end of ${this.logFile}:\n${lastLines(readLog())}`);
  }
}
