import { Routines, ServedRoles } from '@openrun/database';
import { register } from 'prom-client';
import { MAX_BUFFERED_PRODUCTS, ViewCounter } from './view-counter.js';

test('a full buffer drops and counts the views of further products, but not of those it holds', async () => {
  // With no role it never sends, as when a send is stuck.
  const views = new ViewCounter(undefined, new Routines(new ServedRoles()));
  for (let index = 0; index < MAX_BUFFERED_PRODUCTS + 3; index += 1) views.count(`product ${index}`);
  views.count('product 0');
  expect(await register.getSingleMetricAsString('openrun_views_dropped_total')).toMatch(/"buffer_full"} 3$/m);
});
