import { setImmediate as nextTurn } from 'node:timers/promises';
import { currentTraceparent, type Traced } from '@openrun/telemetry';
import { Histogram } from 'prom-client';
import { Breather } from './breather.js';
import type { DatabaseSettings } from './database.settings.js';
import { isUnavailable, QueueFull, Unavailable } from './errors.js';
import { noteFullQueue } from './overload.js';
import { assertOutsideTransaction, currentPool, runDetached, type PoolName } from './work-context.js';

/** A command's result, or the error that refuses it. A refusal does not disturb the rest of its group. */
export type Outcome<Result> = Result | Error;

type Limits = Pick<DatabaseSettings, 'GROUP_COMMIT_MAX' | 'QUEUE_LIMIT' | 'DATABASE_WAIT_MS'>;

interface Waiting<Command, Result> {
  command: Command;
  since: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** In a busy process, a group of fewer commands than this starts no sooner than this after the one before. */
const SMALL_GROUP = { commands: 20, ms: 15 };

const groupSizes = new Histogram({
  name: 'openrun_group_commit_size',
  help: 'Commands that shared one transaction.',
  labelNames: ['use_case'],
  buckets: [1, 2, 5, 10, 25, 50, 100, 250, 500],
});

/** Shares one transaction among the commands that are waiting. A lone command waits for no timer. */
export class GroupCommit<Command extends Traced, Result> {
  /** A pool has a queue only while one of its groups is being committed. Roles never wait for each other. */
  private readonly queues = new Map<PoolName, Waiting<Command, Result>[]>();

  constructor(
    private readonly name: string,
    private readonly limits: Limits,
    private readonly commit: (commands: Command[]) => Promise<Outcome<Result>[]>,
  ) {}

  /** Settles after the commit, with this command's own outcome. */
  submit(command: Command): Promise<Result> {
    return new Promise((resolve, reject) => {
      assertOutsideTransaction('Joining a group commit');
      command.traceparent ??= currentTraceparent();
      const waiting = { command, since: performance.now(), resolve, reject };
      const pool = currentPool();
      const queue = this.queues.get(pool);
      if (!queue) void runDetached(pool, () => this.drain(pool, [waiting]));
      else if (queue.length < this.limits.QUEUE_LIMIT) queue.push(waiting);
      else {
        noteFullQueue();
        reject(new QueueFull('Too many requests are waiting.'));
      }
    });
  }

  private async drain(pool: PoolName, queue: Waiting<Command, Result>[]): Promise<void> {
    const { GROUP_COMMIT_MAX, DATABASE_WAIT_MS } = this.limits;
    this.queues.set(pool, queue);
    const watch = setInterval(() => this.turnAwayOverdue(queue), DATABASE_WAIT_MS / 4);
    // The rest of a wave comes in this same turn of the event loop, and need not queue behind its first command.
    await nextTurn();
    while (queue.length > 0) {
      const breather = new Breather(SMALL_GROUP.ms);
      await this.settle(queue.splice(0, GROUP_COMMIT_MAX));
      if (queue.length > 0 && queue.length < Math.min(SMALL_GROUP.commands, GROUP_COMMIT_MAX))
        await breather.take();
    }
    clearInterval(watch);
    this.queues.delete(pool);
  }

  private async settle(group: Waiting<Command, Result>[]): Promise<void> {
    try {
      const outcomes = await this.commit(group.map(({ command }) => command));
      groupSizes.observe({ use_case: this.name }, group.length);
      // The next group gets to ask its first questions, so that the database works while these are answered.
      setImmediate(answer, group, outcomes);
    } catch (error) {
      if (group.length === 1 || isUnavailable(error))
        return group.forEach((waiting) => waiting.reject(error));
      // Nothing was committed, so halving is safe, and ends with the one bad command failing alone.
      const half = Math.ceil(group.length / 2);
      await this.settle(group.slice(0, half));
      await this.settle(group.slice(half));
    }
  }

  private turnAwayOverdue(queue: Waiting<Command, Result>[]): void {
    const cutoff = performance.now() - this.limits.DATABASE_WAIT_MS;
    const overdue = queue.splice(0, queue.findLastIndex(({ since }) => since < cutoff) + 1);
    for (const waiting of overdue)
      waiting.reject(new Unavailable('The request waited too long for its turn.'));
  }
}

function answer<Result>(group: Waiting<unknown, Result>[], outcomes: Outcome<Result>[]): void {
  group.forEach((waiting, index) => {
    const outcome = outcomes[index] as Outcome<Result>;
    if (outcome instanceof Error) waiting.reject(outcome);
    else waiting.resolve(outcome);
  });
}
