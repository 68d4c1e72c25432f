import { writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { join } from 'node:path';
import { startStack, type Progress, type Stack } from '@openrun/local-stack';
import { explain } from '../explain.js';
import { showProgress } from './show-progress.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** What runs on the stack, and so must be closed before it. */
export interface Tenant {
  /** Printed once everything is up. */
  welcome: string;
  close?(): Promise<void>;
}

/** Starts the local stack and what `open` puts on it, runs until a signal, then stops both in reverse order. */
export async function runOnStack(
  open: (stack: Stack, progress: Progress) => Promise<Tenant>,
): Promise<never> {
  // Every step of starting is safe to cut short, and the servers end with this process.
  let onSignal = (signal: NodeJS.Signals): void => process.exit(128 + constants.signals[signal]);
  // The handlers stay for good: under npm, one Ctrl-C arrives twice.
  for (const signal of STOP_SIGNALS) process.on(signal, () => onSignal(signal));

  const progress = showProgress();
  const stack = await startStack({ progress });
  if (stack.withoutKafka) {
    const log = join(stack.dataDir, 'kafka-install.log');
    await writeFile(log, `${explain(stack.withoutKafka.cause)}\n`);
    console.log(
      `${stack.withoutKafka.message}, so this data directory uses the direct transport. See ${log}.`,
    );
  }

  try {
    const tenant = await open(stack, progress);
    const signalled = new Promise((resolve) => (onSignal = resolve));
    console.log(tenant.welcome);
    await Promise.race([signalled, restartAfterCrashes(stack)]);
    console.log('\nStopping');
    await tenant.close?.();
  } finally {
    await stack.stop();
  }
  process.exit(0);
}

/** Settles only if a server cannot be brought back. */
function restartAfterCrashes({ mysql, kafka }: Stack): Promise<never> {
  return new Promise((_resolve, reject) => {
    for (const server of [mysql, ...(kafka?.nodes ?? [])]) {
      server?.on('crash', () => {
        console.error(
          `${server.name} ended unexpectedly and is starting again. Its log is ${server.logFile}.`,
        );
        server.start().catch(reject);
      });
    }
  });
}
