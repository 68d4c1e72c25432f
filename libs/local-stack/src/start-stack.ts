import { join } from 'node:path';
import { keepTransport, requiredTransport } from './choose-transport.js';
import { claimDataDirectory, dataDirectory } from './data-directory.js';
import { KafkaUnavailable } from './kafka/install-kafka.js';
import { startKafka, type KafkaCluster, type KafkaOptions } from './kafka/start-kafka.js';
import { startMysql, type MysqlOptions, type MysqlServer } from './mysql/start-mysql.js';
import { allOrNone } from './processes/all-or-none.js';
import type { Progress } from './progress.js';
import {
  removeStackEnv,
  stackEnvFile,
  writeStackEnv,
  type ShopSettings,
  type StackSettings,
} from './stack-env.js';

export interface StackOptions {
  /** DATA_DIR unless given. */
  dataDir?: string;
  /** Where DATABASE_URL, KAFKA_BROKERS and EVENT_TRANSPORT are read. Pass `{}` for private servers whatever is set. */
  env?: NodeJS.ProcessEnv;
  mysql?: Omit<MysqlOptions, 'dir' | 'progress'>;
  kafka?: Omit<KafkaOptions, 'dir' | 'progress'>;
  progress?: Progress;
}

export interface Stack {
  dataDir: string;
  settings: StackSettings;
  /** Undefined when DATABASE_URL is given. */
  mysql?: MysqlServer;
  /** Undefined when KAFKA_BROKERS is given, and on the direct transport. */
  kafka?: KafkaCluster;
  /** Why this stack fell back to the direct transport, if it just did. */
  withoutKafka?: KafkaUnavailable;
  /** Writes stack.env, which lasts until the stack stops, and returns its path. */
  publish(shop?: ShopSettings): Promise<string>;
  stop(): Promise<void>;
}

/** Starts whichever of MySQL and Kafka the environment does not name, in a data directory that it then holds. */
export async function startStack(options: StackOptions = {}): Promise<Stack> {
  const { env = process.env, dataDir = dataDirectory(env), progress } = options;
  const release = await claimDataDirectory(dataDir);
  let mysql: MysqlServer | undefined;
  let kafka: KafkaCluster | undefined;
  let withoutKafka: KafkaUnavailable | undefined;

  let stopping: Promise<void> | undefined;
  const stop = (): Promise<void> =>
    (stopping ??= Promise.all([removeStackEnv(dataDir), kafka?.stop(), mysql?.stop()]).then(() => release()));

  try {
    await removeStackEnv(dataDir);
    const required = await requiredTransport(dataDir, env);
    const fallBack = (error: unknown): undefined => {
      if (required || !(error instanceof KafkaUnavailable)) throw error;
      withoutKafka = error;
    };
    [mysql, kafka] = await allOrNone([
      env.DATABASE_URL
        ? Promise.resolve(undefined)
        : startMysql({ ...options.mysql, dir: join(dataDir, 'mysql'), progress }),
      env.KAFKA_BROKERS || required === 'direct'
        ? Promise.resolve(undefined)
        : startKafka({ ...options.kafka, dir: join(dataDir, 'kafka'), progress }).catch(fallBack),
    ]);

    const DATABASE_URL = mysql?.url ?? String(env.DATABASE_URL);
    const KAFKA_BROKERS = required === 'direct' ? undefined : env.KAFKA_BROKERS || kafka?.brokers;
    const settings: StackSettings = KAFKA_BROKERS
      ? { DATABASE_URL, KAFKA_BROKERS, EVENT_TRANSPORT: 'kafka' }
      : { DATABASE_URL, EVENT_TRANSPORT: 'direct' };
    await keepTransport(dataDir, settings.EVENT_TRANSPORT);

    const publish = async (shop?: ShopSettings): Promise<string> => {
      await writeStackEnv(dataDir, { ...settings, ...shop });
      return stackEnvFile(dataDir);
    };
    return { dataDir, settings, mysql, kafka, withoutKafka, publish, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
