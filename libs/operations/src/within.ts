/** The result of `work`, or undefined if it fails or takes longer than `ms`. It is not interrupted. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const deadline = setTimeout(resolve, ms, undefined);
    void work.then(resolve, () => resolve(undefined)).finally(() => clearTimeout(deadline));
  });
}
