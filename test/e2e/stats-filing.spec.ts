import { Retention } from '@openrun/database';
import '@openrun/stats';
import fc from 'fast-check';
import { Calendar, DAY_MS, MINUTE_MS, minuteOf } from '../../libs/stats/src/calendar.js';
import { NOTHING } from '../../libs/stats/src/figures.js';
import { FileTallies } from '../../libs/stats/src/file-tallies.js';
import { LIFETIME } from '../../libs/stats/src/period.js';
import { SHOP, Tally, Total } from '../../libs/stats/src/stats.entities.js';
import { byMeasure, StatsStore } from '../../libs/stats/src/stats.store.js';
import { expectCount, range, Rig } from '../support/rig.js';

const options = { providers: [FileTallies, { provide: Calendar, useValue: new Calendar('Asia/Seoul') }] };
let rig: Rig;
let peer: Rig;

beforeAll(async () => {
  rig = await Rig.open({}, options);
  peer = await rig.addPeer({}, options);
});
afterAll(() => rig.close());

function tally(subjects: string[], agesMs: number[]) {
  const starts = agesMs.map((age) => new Date(minuteOf(Date.now() - age)));
  const rows = subjects.flatMap((subject) =>
    starts.map((start) => ({ ...NOTHING, subject, start, views: 1 })),
  );
  return rig.run((tx) => tx.accumulate(Tally, rows, ['views']));
}

async function viewsByGrain(subjects: string) {
  const rows = await rig.database.query(
    `SELECT grain, SUM(views) AS views FROM stats_buckets WHERE subject LIKE ? GROUP BY grain
     UNION ALL SELECT 'lifetime', SUM(views) FROM stats_totals WHERE subject LIKE ?`,
    [subjects, subjects],
  );
  return Object.fromEntries(rows.map(({ grain, views }) => [grain, views]));
}

test('two instances file each finished minute once, while late events keep adding to it', async () => {
  const subjects = range(400).map((n) => `busy ${1000 + n}`);
  await tally(['busy ahead'], [-DAY_MS]);
  for (let round = 0; round < 3; round += 1) {
    await tally(subjects, [4 * MINUTE_MS, 3 * MINUTE_MS, 2 * MINUTE_MS]);
    for (const instance of [rig, peer]) instance.get(FileTallies).wake();
  }

  await expectCount(rig, 'stats_tallies', 1);
  expect(await viewsByGrain('busy %')).toEqual({ minute: 3600, hour: 3600, day: 3600, lifetime: 3600 });
});

test('minutes are purged after 2 days and hours after 90, while days stay', async () => {
  await tally(
    ['old'],
    [1.99, 2.1, 89.9, 90.2, 1000].map((days) => days * DAY_MS),
  );
  rig.get(FileTallies).wake();
  await expectCount(rig, "stats_tallies WHERE subject = 'old'", 0);

  await rig.get(Retention).purgeBatch();
  expect(await viewsByGrain('old')).toEqual({ minute: 1, hour: 3, day: 5, lifetime: 5 });
});

test('the leaders of all time are exact, whatever is filed and whatever is not yet', async () => {
  const quiet = await Rig.open({}, { roles: [], providers: [StatsStore] });
  const likes = fc.integer({ min: -3, max: 5 });
  const product = fc.record({ filed: fc.option(fc.nat(6)), unfiled: fc.array(likes, { maxLength: 2 }) });
  const holds = fc.asyncProperty(
    fc.array(product),
    fc.integer({ min: 1, max: 4 }),
    async (products, limit) => {
      const named = products.map((entry, n) => ({ ...entry, subject: `p${n}` }));
      await quiet.run(async (tx) => {
        for (const table of ['stats_totals', 'stats_tallies']) await tx.post(`DELETE FROM ${table}`);
        await tx.insert(Total, [{ ...NOTHING, subject: SHOP, likes: 1000 }]);
        for (const { subject, filed, unfiled } of named) {
          if (filed !== null) await tx.insert(Total, [{ ...NOTHING, subject, likes: filed }]);
          await tx.insert(
            Tally,
            unfiled.map((likes, n) => ({ ...NOTHING, subject, start: new Date(n * MINUTE_MS), likes })),
          );
        }
      });
      const expected = named
        .map(({ subject, filed, unfiled }) => ({
          productId: subject,
          score: unfiled.reduce((a, b) => a + b, filed ?? 0),
        }))
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score || (a.productId < b.productId ? -1 : 1));
      const leaders = await quiet
        .get(StatsStore)
        .leaders(byMeasure('likes'), LIFETIME, { limit, withArchived: true });
      expect(leaders).toEqual(expected.slice(0, limit));
    },
  );
  await fc.assert(holds, { seed: 7, numRuns: 60 }).finally(() => quiet.close());
});
