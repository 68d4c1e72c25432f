/**
 * Runs `work` one at a time. Callers that arrive during a run share the next one, so each gets an answer that
 * was read after it asked, and any number of pollers cost as much as one.
 */
export function sharedRuns<T>(work: () => Promise<T>): () => Promise<T> {
  let previous: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  return () => {
    if (!next) {
      next = previous.then(() => {
        next = undefined;
        return work();
      });
      previous = next.catch(() => undefined);
    }
    return next;
  };
}
