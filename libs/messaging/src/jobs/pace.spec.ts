import { Pace } from './pace.js';

test('lets a short burst through, and makes the rest wait', async () => {
  const pace = new Pace(0.01);
  const abort = new AbortController();
  const turns = Promise.allSettled([1, 2, 3].map(() => pace.turn(abort.signal)));
  abort.abort();
  expect((await turns).map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'rejected']);
});
