/** kafkajs nests its retries, so against a broker that has stopped answering one call can take minutes. */
export function within<T>(timeoutMs: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`No answer within ${timeoutMs} ms.`)), timeoutMs);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Longer than a fetch may wait for data, since a consumer finishes that first. */
const GOODBYE_MS = 4500;

/** Nothing depends on a clean goodbye: the broker drops a silent client by itself. */
export function disconnect(client: { disconnect(): Promise<void> }): Promise<void> {
  return within(GOODBYE_MS, client.disconnect()).catch(() => undefined);
}
