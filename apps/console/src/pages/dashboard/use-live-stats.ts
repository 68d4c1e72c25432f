import { useEffect, useRef } from 'react';
import { api } from '../../api/client';
import { queries } from '../../api/queries';
import { useStream } from '../../api/use-stream';

const STATS = { queryKey: ['stats'] };

/** Reads the page's stats again when the server says that they changed: once a second at most, one read at a time. */
export function useLiveStats(): boolean {
  const changed = useRef(false);
  useEffect(() => {
    const timer = setInterval(() => {
      if (!changed.current || queries.isFetching(STATS) > 0) return;
      changed.current = false;
      void queries.invalidateQueries(STATS);
    }, 1000);
    return () => clearInterval(timer);
  }, []);

  return useStream(
    (init) => api.GET('/v1/admin/stats/live', init),
    () => (changed.current = true),
  );
}
