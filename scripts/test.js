// Runs Jest on every suite that this machine can run, and names the rest. With CI=true none may be left out.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { run } from 'jest';
import which from 'which';
import { installKafka } from '../dist/libs/local-stack/src/index.js';

const notices = [];

const withoutKafka = await whyNoKafka();
if (withoutKafka) {
  process.env.EVENT_TRANSPORT = 'direct';
  leaveOut('.kafka.spec.ts', `${withoutKafka}, so the tests use the direct transport`);
}
if (!which.sync('chromium', { nothrow: true })) {
  process.env.TEST_WITHOUT_BROWSER = 'true';
  leaveOut('.browser.spec.ts', 'There is no chromium on PATH');
}

if (notices.length > 0) {
  const report = notices.join('\n');
  if (process.env.CI === 'true') {
    console.error(`${report}\nWith CI=true every suite must run.`);
    process.exit(1);
  }
  // Last, where it is read.
  process.once('exit', () => console.error(`\n${report}`));
}
await run(process.argv.slice(2));

async function whyNoKafka() {
  if (process.env.EVENT_TRANSPORT === 'direct') return 'EVENT_TRANSPORT is direct';
  if (process.env.KAFKA_BROKERS) return undefined;
  try {
    await installKafka((label, work) => {
      console.log(label);
      return work();
    });
    return undefined;
  } catch (error) {
    return error.message;
  }
}

function leaveOut(suffix, reason) {
  const suites = ['apps', 'libs', 'test']
    .flatMap((dir) => readdirSync(dir, { recursive: true }).map((file) => join(dir, file)))
    .filter((file) => file.endsWith(suffix));
  if (suites.length > 0) notices.push([`${reason}. Left out:`, ...suites].join('\n  '));
}
