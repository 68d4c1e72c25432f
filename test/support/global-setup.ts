import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives every suite DATABASE_URL, KAFKA_BROKERS and EVENT_TRANSPORT, from private servers unless they are set. */
export default async function globalSetup() {
  // Jest maps no module names for this file, so it takes the library from the build.
  const { startStack } = await import('../../dist/libs/local-stack/src/index.js');
  const dataDir = await mkdtemp(join(tmpdir(), 'openrun-test-'));
  const removeData = () => rm(dataDir, { recursive: true, force: true });

  const env = { ...process.env, EVENT_TRANSPORT: process.env.EVENT_TRANSPORT || 'kafka' };
  const progress = (label, work) => {
    console.log(label);
    return work();
  };
  const stack = await startStack({ dataDir, env, progress }).catch(async (error) => {
    await removeData();
    throw error;
  });
  Object.assign(process.env, stack.settings);
  globalThis.stopTestStack = () => stack.stop().then(removeData);
}
