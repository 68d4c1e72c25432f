import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives every suite DATABASE_URL, KAFKA_BROKERS and EVENT_TRANSPORT, from private servers unless they are set. */
export default async function globalSetup() {
  // Jest maps no module names for this file, so it takes the library from the build.
  const { startStack } = await import('../../dist/libs/local-stack/src/index.js');

  // Jest runs no teardown after Ctrl-C or a failed set-up. The servers end with it, but their data would stay.
  const dataDir = mkdtempSync(join(tmpdir(), 'openrun-test-'));
  process.once('exit', () => rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 }));
  process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));

  const stack = await startStack({
    dataDir,
    // `npm test` has already chosen the suites to run, so there is no falling back now.
    env: { ...process.env, EVENT_TRANSPORT: process.env.EVENT_TRANSPORT || 'kafka' },
    progress: (label, work) => {
      console.log(label);
      return work();
    },
  });
  Object.assign(process.env, stack.settings);
  globalThis.stopTestStack = stack.stop;
}
