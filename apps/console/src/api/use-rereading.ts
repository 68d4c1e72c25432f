import { useEffect, useRef } from 'react';
import { queries } from './queries';

const CHECK_MS = 500;

/**
 * Returns what to call when the queries under a key are out of date. However often that is, one read runs at a
 * time, and the last read starts after the last call.
 */
export function useRereading(key: string): () => void {
  const outdated = useRef(false);
  useEffect(() => {
    const filter = { queryKey: [key] };
    const timer = setInterval(() => {
      if (!outdated.current || queries.isFetching(filter) > 0) return;
      outdated.current = false;
      void queries.invalidateQueries(filter);
    }, CHECK_MS);
    return () => clearInterval(timer);
  }, [key]);

  return () => {
    outdated.current = true;
  };
}
