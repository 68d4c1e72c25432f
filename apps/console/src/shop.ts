import { get, queries } from './api/queries';

/** No amount or time can be shown without these terms, so the page waits for them. */
export const shop = await queries.fetchQuery({
  queryKey: ['shop'],
  queryFn: () => get('/v1/shop'),
  retry: true,
});
