import type { Socket } from 'node:net';
import { log } from '@openrun/telemetry';
import mysql, { type PoolConnection, type PoolOptions } from 'mysql2';
import { createConnection } from 'mysql2/promise';
import { Counter, Histogram } from 'prom-client';
import { Unavailable } from './errors.js';

export interface PoolLimits {
  size: number;
  waitMs: number;
  queueLimit: number;
  /** A connection that carries nothing for this long is closed: it is idle, or its server has stopped answering. */
  silenceMs: number;
}

const waitSeconds = new Histogram({
  name: 'openrun_pool_wait_seconds',
  help: 'Time spent waiting for a database connection.',
  labelNames: ['pool'],
  buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2],
});
const refusals = new Counter({
  name: 'openrun_pool_refusals_total',
  help: 'Requests for a database connection that got none.',
  labelNames: ['pool'],
});

const SUSPICION_MS = 1000;

/** A mysql2 pool with what it lacks: a deadline for waiting, session settings, and an end to silent connections. */
export class Pool {
  waiting = 0;
  readonly inUse = new Set<PoolConnection>();
  private readonly connections: mysql.Pool;
  private probing: Promise<boolean> | undefined;

  constructor(
    readonly name: string,
    private readonly options: PoolOptions,
    readonly limits: PoolLimits,
  ) {
    this.connections = mysql.createPool({
      ...options,
      connectionLimit: limits.size,
      queueLimit: limits.queueLimit,
    });
    this.connections.on('connection', (connection) => this.prepare(connection));
    this.connections.on('release', (connection) => this.inUse.delete(connection));
  }

  acquire(): Promise<PoolConnection> {
    const stopTimer = waitSeconds.startTimer({ pool: this.name });
    this.waiting += 1;
    return new Promise<PoolConnection>((resolve, reject) => {
      let late = false;
      const refuse = (message: string, cause?: unknown): void => {
        refusals.inc({ pool: this.name });
        reject(new Unavailable(message, { cause }));
      };
      const deadline = setTimeout(() => {
        late = true;
        refuse(`No database connection was free within ${this.limits.waitMs} ms.`);
      }, this.limits.waitMs);

      this.connections.getConnection((error, connection) => {
        clearTimeout(deadline);
        if (late) return connection?.release();
        if (error) return refuse('The database is unreachable or too busy.', error);
        this.inUse.add(connection);
        resolve(connection);
      });
    }).finally(() => {
      this.waiting -= 1;
      stopTimer();
    });
  }

  close(): Promise<void> {
    return new Promise((resolve) => this.connections.end(() => resolve()));
  }

  /** A slow statement and a frozen server are equally silent. A new connection tells them apart. */
  private watch(connection: PoolConnection, socket: Socket): void {
    let bytes = 0;
    let silentMs = 0;
    const look = async (): Promise<void> => {
      const now = socket.bytesRead + socket.bytesWritten;
      silentMs = now === bytes ? silentMs + SUSPICION_MS : 0;
      bytes = now;
      const overdue = silentMs >= this.limits.silenceMs;
      if (!this.inUse.has(connection)) return overdue ? connection.destroy() : undefined;
      const suspect = silentMs > 0 && !overdue;
      if (overdue || (suspect && (await this.isFrozen()) && socket.bytesRead + socket.bytesWritten === now))
        socket.destroy(new Error('The database stopped answering.'));
    };
    const timer = setInterval(() => void look(), SUSPICION_MS).unref();
    socket.once('close', () => clearInterval(timer));
  }

  /** Any answer will do, a refusal included. */
  private isFrozen(): Promise<boolean> {
    return (this.probing ??= createConnection(this.options)
      .then((probe) => probe.end())
      .then(
        () => false,
        (error: NodeJS.ErrnoException) => error.code === 'ETIMEDOUT',
      )
      .finally(() => (this.probing = undefined)));
  }

  private prepare(connection: PoolConnection): void {
    const socket = (connection as PoolConnection & { stream: Socket }).stream;
    const { silenceMs } = this.limits;
    socket.once('close', () => this.inUse.delete(connection));
    this.watch(connection, socket);

    // These queue ahead of the connection's first query. The SQL mode is pinned because parameters are escaped
    // with backslashes. `wait_timeout` makes the server free the locks of a process that froze in a transaction.
    for (const statement of [
      'SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED',
      `SET time_zone = '+00:00', autocommit = 1, innodb_lock_wait_timeout = 8, wait_timeout = ${silenceMs / 1000 + 5},
           sql_mode = 'STRICT_ALL_TABLES,ONLY_FULL_GROUP_BY,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION'`,
    ]) {
      connection.query(statement, (error) => {
        if (!error) return;
        log.warn({ err: error }, 'Could not set up a database session');
        socket.destroy(error);
      });
    }
  }
}
