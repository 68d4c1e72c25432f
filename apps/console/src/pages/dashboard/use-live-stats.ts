import { api } from '../../api/client';
import { useRereading } from '../../api/use-rereading';
import { useStream } from '../../api/use-stream';

/** Reads the page's `stats` queries again when the server says that the figures changed. */
export function useLiveStats(): boolean {
  return useStream((init) => api.GET('/v1/admin/stats/live', init), useRereading('stats'));
}
