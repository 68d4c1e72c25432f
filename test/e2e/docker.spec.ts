// No engine is needed: these check that the Docker files agree with the code, not that the images run.
import { readFileSync } from 'node:fs';
import { KAFKA_VERSION } from '@openrun/local-stack';
import { parse } from 'yaml';

const read = (file: string) => readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8');
const { app, mysql, kafka } = parse(read('docker/compose.yaml')).services;
const finalStage = read('docker/Dockerfile')
  .split(/^FROM /m)
  .at(-1)!;

test("the image serves with the package's own bin, and not as root", () => {
  const instruction = (name: string) => new RegExp(`^${name} (.*)`, 'm').exec(finalStage)![1];

  expect(JSON.parse(instruction('ENTRYPOINT'))).toEqual([
    'node',
    JSON.parse(read('package.json')).bin.openrun,
  ]);
  expect(JSON.parse(instruction('CMD'))).toEqual(['serve']);
  expect(parseInt(instruction('USER'))).toBeGreaterThan(0);
});

test('compose has no default for a secret or the gateway', () => {
  const { DATABASE_URL, JWT_SECRET, PAYMENT_GATEWAY } = app.environment;

  for (const value of [DATABASE_URL, JWT_SECRET, PAYMENT_GATEWAY, mysql.environment.MYSQL_PASSWORD]) {
    expect(value).toMatch(/\$\{\w+:\?/);
  }
});

test('compose publishes the app alone, on loopback', () => {
  expect([app, mysql, kafka].flatMap(({ ports = [] }) => ports)).toEqual([
    expect.stringMatching(/^127\.0\.0\.1:/),
  ]);
});

test('compose runs the Kafka that the tests run, with its log on a volume', () => {
  expect(kafka.image).toBe(`apache/kafka:${KAFKA_VERSION}`);
  expect(kafka.volumes).toEqual([`kafka:${kafka.environment.KAFKA_LOG_DIRS}`]);
  expect(kafka.environment.KAFKA_ADVERTISED_LISTENERS).toBe(`PLAINTEXT://${app.environment.KAFKA_BROKERS}`);
});
