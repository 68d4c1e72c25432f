import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats `check` until it stops throwing, and fails with its last error if that takes too long. */
export async function eventually<T>(check: () => T | Promise<T>, timeoutMs = 45_000): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 10; ; pause = Math.min(200, pause * 1.5)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(pause);
    }
  }
}
