export interface Stoppable {
  stop(): Promise<void>;
}

/** Like `Promise.all`, but if one start fails it waits for the others and stops those that came up. */
export async function allOrNone<const T extends readonly Promise<Stoppable | undefined>[]>(
  starts: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  try {
    return await Promise.all(starts);
  } catch (error) {
    await Promise.allSettled(starts.map(async (start) => (await start)?.stop()));
    throw error;
  }
}
