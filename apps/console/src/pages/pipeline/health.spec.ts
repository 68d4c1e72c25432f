import { trackBacklogs } from './health';

test("a backlog's age runs for as long as its lag does not fall", () => {
  const readings = [5, 5, 9, 8, 8, 0, 3];
  let backlogs = {};
  const since = readings.map((lag, now) => {
    backlogs = trackBacklogs(backlogs, { consumers: [{ name: 'stats', lag }] }, now);
    return backlogs['stats']?.since;
  });
  expect(since).toEqual([0, 0, 0, 3, 3, undefined, 6]);
});
