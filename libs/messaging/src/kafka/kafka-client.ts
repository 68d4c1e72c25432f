import { readFileSync } from 'node:fs';
import { log } from '@openrun/telemetry';
import type { Kafka, SASLOptions } from 'kafkajs';
import type { MessagingSettings } from '../messaging.settings.js';
import { tunedKafkajs } from './tune-kafkajs.js';

const kafkajs = tunedKafkajs();

export function createKafka(settings: MessagingSettings): Kafka {
  const {
    KAFKA_SASL_MECHANISM: mechanism,
    KAFKA_SASL_USERNAME: username,
    KAFKA_SASL_PASSWORD: password,
  } = settings;
  return new kafkajs.Kafka({
    clientId: settings.KAFKA_PREFIX,
    brokers: settings.KAFKA_BROKERS!,
    ssl: settings.KAFKA_TLS && { ca: settings.KAFKA_CA_FILE && readFileSync(settings.KAFKA_CA_FILE, 'utf8') },
    sasl: mechanism && ({ mechanism, username, password } as SASLOptions),
    connectionTimeout: 3000,
    requestTimeout: 10_000,
    // Callers retry for as long as it takes, and with fresh connections.
    retry: { retries: 2, initialRetryTime: 100, maxRetryTime: 1000 },
    // kafkajs logs each failed try as an error. What matters reaches our own log through the callers.
    logLevel: kafkajs.logLevel.WARN,
    logCreator:
      () =>
      ({ namespace, log: { message, error } }) =>
        log.debug({ namespace, error }, message),
  });
}
