import { Injectable } from '@nestjs/common';
import fc from 'fast-check';
import { z } from 'zod';
import { eventually } from '../../../test/support/eventually.js';
import { counted, expectEffects, gate, Noted, notes, range, Rig } from '../../../test/support/rig.js';
import { Transport } from '@openrun/messaging';
import { HeldKey } from '../../messaging/src/outbox/outbox.entities.js';
import {
  AfterCommit,
  BeforeCommit,
  Database,
  defineEvent,
  EveryEvent,
  newId,
  Pools,
  runAs,
  Transactions,
  Unavailable,
  type Transaction,
} from './index.js';

const local = (type: string) => defineEvent({ type, description: type, schema: z.number(), key: String });
const First = local('test.first');
const Second = local('test.second');

type Hook = (...args: any[]) => unknown;
let on: { first?: Hook; second?: Hook; every?: Hook; after?: Hook };

@Injectable()
class Listeners {
  @BeforeCommit(EveryEvent) every(tx, events) {
    return on.every?.(tx, events);
  }
  @BeforeCommit(First) first(tx, events) {
    return on.first?.(tx, events);
  }
  @BeforeCommit(Second) second(tx, events) {
    return on.second?.(tx, events);
  }
  @AfterCommit(First) after(events) {
    return on.after?.(events);
  }
}

const write = (sql: Pick<Transaction, 'execute'>, key: string, n = 0) =>
  sql.execute('INSERT INTO effects (note_key, n) VALUES (?, ?)', [key, n]);
const dataOf = (events) => events.map(({ data }) => data);

let rig: Rig;

beforeAll(async () => {
  rig = await Rig.open({ API_POOL_SIZE: 1 }, { roles: [], providers: [Listeners] });
});
beforeEach(() => {
  on = {};
});
afterAll(() => rig.close());

describe('commit listeners', () => {
  test('run in order: by type, for what those publish, for every event, and after the commit', async () => {
    const calls: unknown[] = [];
    on.first = (tx, events) => (calls.push(['first', dataOf(events)]), tx.publish(Second, 3));
    on.second = (_, events) => calls.push(['second', dataOf(events)]);
    on.every = (_, events) => calls.push(['every', dataOf(events)]);
    on.after = (events) => calls.push(['after', dataOf(events)]);

    await rig.run(async (tx) => [1, 2].forEach((n) => tx.publish(First, n)));

    await eventually(() =>
      expect(calls).toEqual([
        ['first', [1, 2]],
        ['second', [3]],
        ['every', [1, 2, 3]],
        ['after', [1, 2]],
      ]),
    );
  });

  test('a failing BEFORE_COMMIT listener rolls back the work, its own writes and the outbox', async () => {
    const after: number[] = [];
    on.after = (events) => after.push(...dataOf(events));
    on.every = async (tx) => {
      await write(tx, 'undone');
      throw new Error('No.');
    };
    const attempt = rig.run(async (tx) => {
      await write(tx, 'undone');
      tx.publish(First, 1);
      tx.publish(Noted, { key: 'undone', n: 0 });
    });
    await expect(attempt).rejects.toThrow('No.');
    expect(await rig.effectsOf('undone')).toEqual([]);
    expect(await rig.count("outbox WHERE INSTR(events, 'undone')")).toBe(0);

    on.every = undefined;
    await rig.run(async (tx) => tx.publish(First, 2));
    await eventually(() => expect(after).toEqual([2]));
  });

  test('112 AFTER_COMMIT listeners that write get the only connection, as it was released first', async () => {
    on.after = ([{ data }]) => rig.run((tx) => write(tx, 'after', data));
    await Promise.all(range(112).map((n) => rig.run(async (tx) => tx.publish(First, n))));
    await expectEffects(rig, 'after', 112);
  });

  test('the caller does not wait for an AFTER_COMMIT listener, whose error is only counted', async () => {
    const { open, opened } = gate();
    on.after = () => opened.then(() => Promise.reject(new Error('Late.')));
    await rig.run(async (tx) => tx.publish(First, 1));
    open();
    await eventually(async () => expect(await counted('openrun_after_commit_failures_total')).toBe(1));
  });

  test('an event published too late for the outbox fails the transaction', async () => {
    on.every = (tx) => tx.publish(Noted, { key: 'late', n: 0 });
    await expect(rig.run(async (tx) => tx.publish(First, 1))).rejects.toThrow('would miss the outbox');
  });
});

describe('inside a transaction', () => {
  test.each<[string, () => Promise<unknown>]>([
    ['a query on the pool', () => rig.get(Database).query('SELECT 1')],
    ['a TypeORM repository', () => rig.get(Database).manager.getRepository('jobs').count()],
    ['a second transaction', () => rig.run(async () => {})],
    ["another role's pool", async () => runAs('jobs', () => {})],
    [
      'a group commit',
      () =>
        rig
          .get(Transactions)
          .group('nested', async () => [1])
          .submit({}),
    ],
    ['sending an event', () => rig.get(Transport).send([])],
  ])('%s throws at once, and says what to do', async (_, nested) => {
    await expect(rig.run(nested)).rejects.toThrow(/not allowed inside a transaction.*Use the open `tx`/);
  });

  test('the session is READ COMMITTED and UTC', async () => {
    const [session] = await rig.run(async (tx) => {
      await tx.query('SELECT * FROM effects');
      await rig.database.query("INSERT INTO effects (note_key, n) VALUES ('meanwhile', 0)");
      return tx.query(
        "SELECT COUNT(*) AS seen, @@time_zone AS zone FROM effects WHERE note_key = 'meanwhile'",
      );
    });
    expect(session).toEqual({ seen: 1, zone: '+00:00' });
  });
});

describe('statements that travel together', () => {
  const post = (tx: Transaction, key: string, n: number) =>
    tx.post('INSERT INTO effects (note_key, n) VALUES (?, ?)', [key, n]);
  const read = (tx: Transaction, key: string) =>
    tx.query('SELECT n FROM effects WHERE note_key = ? ORDER BY id', [key]);

  test('run in order, each read gets its own answer, and TypeORM sees the writes', async () => {
    const answers = await rig.run(async (tx) => {
      const together = await Promise.all([
        read(tx, 'trip'),
        post(tx, 'trip', 1),
        read(tx, 'trip'),
        write(tx, 'trip', 2),
      ]);
      await post(tx, 'trip', 3);
      return [
        ...together,
        await tx.manager.query("SELECT COUNT(*) AS n FROM effects WHERE note_key = 'trip'"),
      ];
    });
    expect(answers).toEqual([[], undefined, [{ n: 1 }], 1, [{ n: 3 }]]);
  });

  test('a write that fails later undoes the transaction, even if its error is swallowed', async () => {
    const attempt = rig.run(async (tx) => {
      await post(tx, 'failed trip', 1);
      await tx.post('INSERT INTO no_such_table VALUES (1)');
      await post(tx, 'failed trip', 2);
      await read(tx, 'failed trip').catch(() => {});
    });
    await expect(attempt).rejects.toThrow('no_such_table');
    expect(await rig.effectsOf('failed trip')).toEqual([]);
  });

  test('a last write that fails keeps the COMMIT behind it from running', async () => {
    const attempt = rig.run(async (tx) => {
      await post(tx, 'last trip', 1);
      await tx.post('INSERT INTO no_such_table VALUES (1)');
    });
    await expect(attempt).rejects.toMatchObject({ code: 'ER_NO_SUCH_TABLE' });
    expect(await rig.effectsOf('last trip')).toEqual([]);
  });

  test('any text in a row stays text', async () => {
    const piece = fc.constantFrom(
      "'",
      '"',
      '\r\x1a',
      '\\',
      '?',
      ';\n',
      '),(',
      '-- ',
      '/*',
      ':id',
      '\0',
      '열',
      'COMMIT',
      'SET NAMES gbk',
    );
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.string({ unit: piece, maxLength: 4 }), { minLength: 1 }),
        async (texts) => {
          const rows = texts.map((eventKey) => ({ topic: newId(), eventKey, eventId: '' }));
          const stored = await rig.run(async (tx) => {
            await tx.insert(HeldKey, rows);
            return tx.find(
              HeldKey,
              rows.map(({ topic }) => topic),
            );
          });
          expect(stored).toEqual(rows);
        },
      ),
      { seed: 3, numRuns: 40 },
    );
  });
});

describe('the end of a transaction', () => {
  test('`tx` refuses queries and events afterwards', async () => {
    const tx = await rig.run(async (tx) => tx);
    await expect(write(tx, 'ended')).rejects.toThrow('has ended');
    expect(() => tx.publish(First, 1)).toThrow('has ended');
  });

  test('a branch that is still writing when another fails commits nothing', async () => {
    let branch!: Promise<void>;
    const attempt = rig.run(async (tx) => {
      branch = (async () => {
        for (;;) await write(tx, 'branch');
      })();
      await Promise.all([branch, tx.query('SELECT no_such_column')]);
    });
    await expect(attempt).rejects.toThrow('no_such_column');
    await expect(branch).rejects.toThrow(/has ended|no_such_column/);
    expect(await rig.effectsOf('branch')).toEqual([]);
  });

  test('a deadlock victim that catches the error autocommits nothing, fires no listener and reruns', async () => {
    await rig.database.query("INSERT INTO effects VALUES (900001, 'a', 0), (900002, 'b', 0)");
    const touch = 'UPDATE effects SET n = n + 1 WHERE id = ?';
    // MySQL picks the transaction that has changed fewer rows.
    const rival = await rig.database.pool.getConnection();
    await rival.query('BEGIN');
    await rival.query('INSERT INTO effects (note_key, n) VALUES ?', [range(50).map((n) => ['weight', n])]);
    await rival.query(touch, [900002]);

    const heard: unknown[] = [];
    on.first = (_, events) => heard.push(['before', ...dataOf(events)]);
    on.after = (events) => heard.push(['after', ...dataOf(events)]);
    let attempts = 0;
    await rig.run(async (tx) => {
      attempts += 1;
      tx.publish(First, attempts);
      await tx.execute(touch, [900001]);
      if (attempts === 1) void rival.query(touch, [900001]).then(() => rival.query('COMMIT'));
      await Promise.allSettled([tx.execute(touch, [900002]), write(tx, 'victim', attempts)]);
      await write(tx, 'victim', attempts).catch(() => {});
    });
    rival.release();

    expect(await rig.effectsOf('victim')).toEqual([2, 2]);
    await eventually(() =>
      expect(heard).toEqual([
        ['before', 2],
        ['after', 2],
      ]),
    );
  });

  test('a unit that always loses its race gives up after six attempts', async () => {
    let attempts = 0;
    const attempt = rig.run((tx) => {
      attempts += 1;
      return tx.execute('INSERT INTO effects (id) VALUES (800000), (800000)');
    });
    await expect(attempt).rejects.toMatchObject({ code: 'ER_DUP_ENTRY' });
    expect(attempts).toBe(6);
  });

  test('an event of more than 256 KB is refused when written, and undoes its transaction', async () => {
    const batch = [...notes('huge', 1), { key: 'huge', n: 1, padding: 'x'.repeat(300_000) }];
    await expect(rig.publish(batch)).rejects.toThrow('An event may have 262144 bytes');
    expect(await rig.count("outbox WHERE INSTR(events, 'huge')")).toBe(0);
  });
});

/** A use case that records its groups, and whose first group waits for the test. */
function groupOn(instance: Rig, key: string) {
  const groups: number[][] = [];
  const { open, opened } = gate();
  const first = gate();
  const group = instance
    .get(Transactions)
    .group(key, async (tx, commands: { n: number; traceparent?: string }[]) => {
      groups.push(commands.map(({ n }) => n));
      first.open();
      await opened;
      const outcomes: (number | Error)[] = [];
      for (const { n } of commands) {
        if (n === 13) throw new TypeError('A bug.');
        if (n !== 7) await write(tx, key, n);
        outcomes.push(n === 7 ? new RangeError('Refused.') : n);
      }
      return outcomes;
    });
  return { groups, open, begun: first.opened, submit: (n: number) => group.submit({ n }) };
}

describe('group commit', () => {
  test('a lone command goes at once, and those that queue behind it share the next commits', async () => {
    const { groups, open, begun, submit } = groupOn(
      await rig.addPeer({ GROUP_COMMIT_MAX: 4 }, { roles: [] }),
      'shared',
    );
    const lone = submit(0);
    await begun;
    const results = Promise.all([lone, ...range(7).slice(1).map(submit)]);
    open();
    expect(await results).toEqual(range(7));
    expect(groups).toEqual([[0], [1, 2, 3, 4], [5, 6]]);
    expect(await rig.effectsOf('shared')).toEqual(range(7));
  });

  test('commands that come in one turn of the event loop share the first commit', async () => {
    const { groups, open, submit } = groupOn(rig, 'wave');
    open();
    await Promise.all(range(5).map(submit));
    expect(groups).toEqual([range(5)]);
  });

  test('a refused command and one that hits a bug each fail alone', async () => {
    const { open, submit } = groupOn(rig, 'alone');
    const outcomes = Promise.all(range(20).map((n) => submit(n).catch((error) => error.message)));
    open();
    expect(await outcomes).toEqual(range(20).map((n) => ({ 7: 'Refused.', 13: 'A bug.' })[n] ?? n));
    expect(await rig.effectsOf('alone')).toEqual(range(20).filter((n) => n !== 7 && n !== 13));
  });

  test('a full queue refuses at once, and those in it still succeed', async () => {
    const { open, submit } = groupOn(await rig.addPeer({ QUEUE_LIMIT: 3 }, { roles: [] }), 'full');
    const accepted = Promise.all(range(3).map(submit));
    await expect(submit(3)).rejects.toEqual(new Unavailable('Too many requests are waiting.'));
    open();
    expect(await accepted).toEqual(range(3));
  });

  test('a command that waits too long for its turn is refused and never runs', async () => {
    const { groups, open, begun, submit } = groupOn(
      await rig.addPeer({ DATABASE_WAIT_MS: 4000 }, { roles: [] }),
      'overdue',
    );
    const first = submit(0);
    await begun;
    await expect(submit(1)).rejects.toEqual(new Unavailable('The request waited too long for its turn.'));
    open();
    await first;
    expect(groups).toEqual([[0]]);
  });
});

test('a busy pool refuses past its queue limit and its deadline, starves no other role, and leaks nothing', async () => {
  const peer = await rig.addPeer({ DATABASE_WAIT_MS: 4000, QUEUE_LIMIT: 1 }, { roles: [] });
  const select = () => peer.get(Database).query('SELECT 1 AS one');
  const { open, opened } = gate();
  const holder = peer.run(() => opened);

  const [queued, surplus] = await Promise.all([select, select].map((ask) => ask().catch((error) => error)));
  expect(queued).toEqual(new Unavailable('No database connection was free within 4000 ms.'));
  expect(surplus).toMatchObject({ name: 'Unavailable', cause: { code: 'POOL_ENQUEUELIMIT' } });
  expect(await runAs('relay', select)).toEqual([{ one: 1 }]);

  open();
  await holder;
  expect(await select()).toEqual([{ one: 1 }]);
  expect(peer.get(Pools).use()).toContainEqual({ name: 'api', size: 1, inUse: 0, waiting: 0 });
});
