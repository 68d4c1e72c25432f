import { BrokerProgress, lagBetween } from './broker-progress.js';

describe('BrokerProgress', () => {
  test('gives up on a broker that hangs, and remembers its last answer', async () => {
    const known = [{ name: 'stats', lag: 7, sent: 9 }];
    const answers = [Promise.resolve(known), new Promise(() => {})];
    const broker = new BrokerProgress({ progress: () => answers.shift() } as never);

    expect(await broker.read(60_000)).toEqual(known);
    expect(await broker.read(1)).toBeUndefined();
    expect(broker.lastKnown).toEqual(known);
  });

  test('callers that arrive during a reading share the next one', async () => {
    const pending: ((progress: unknown) => void)[] = [];
    const broker = new BrokerProgress({
      progress: () => new Promise((resolve) => pending.push(resolve)),
    } as never);
    const turn = () => new Promise(setImmediate);

    const first = broker.read(60_000);
    await turn();
    const later = [broker.read(60_000), broker.read(60_000)];
    await turn();
    expect(pending).toHaveLength(1);
    pending[0](['stale']);
    await turn();
    pending[1](['fresh']);

    expect(await Promise.all([first, ...later])).toEqual([['stale'], ['fresh'], ['fresh']]);
  });
});

test('messages that were sent and confirmed between two readings count as lag', () => {
  const [stats] = lagBetween([{ name: 'stats', lag: 0, sent: 5 }], [{ name: 'stats', lag: 0, sent: 8 }]);
  expect(stats.lag).toBe(3);
});
