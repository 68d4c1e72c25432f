import { trackBacklogs } from './health';

test("a backlog's age runs only while there is a lag and the consumer stands still", () => {
  const readings = [
    { lag: 5, confirmed: 0 },
    { lag: 9, confirmed: 0 },
    { lag: 9, confirmed: 4 },
    { lag: 0, confirmed: 13 },
    { lag: 2, confirmed: 13 },
  ];
  let backlogs = {};
  const since = readings.map((reading, now) => {
    backlogs = trackBacklogs(backlogs, { consumers: [{ name: 'stats', ...reading }] }, now);
    return backlogs['stats']?.since;
  });
  expect(since).toEqual([0, 0, 2, undefined, 4]);
});
