import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startStack, type Stack, type StackOptions } from '@openrun/local-stack';

/** Runs a long script on a MySQL and a Kafka that are thrown away afterwards, and that `Shop` then uses. */
export async function withPrivateStack<T>(
  options: StackOptions,
  work: (stack: Stack) => Promise<T>,
): Promise<T> {
  const dataDir = await mkdtemp(join(tmpdir(), 'openrun-'));
  try {
    const stack = await startStack({
      ...options,
      dataDir,
      progress: (label, step) => (console.log(label), step()),
    });
    process.once(
      'SIGINT',
      () =>
        void stack
          .stop()
          .then(() => rm(dataDir, { recursive: true }))
          .finally(() => process.exit(130)),
    );
    Object.assign(process.env, stack.settings);
    return await work(stack).finally(() => stack.stop());
  } finally {
    await rm(dataDir, { recursive: true, force: true });
  }
}
