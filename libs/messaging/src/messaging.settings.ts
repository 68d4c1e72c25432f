import { flag, list, Settings, wholeNumber } from '@openrun/settings';
import { z } from 'zod';

export class MessagingSettings extends Settings(
  z
    .object({
      EVENT_TRANSPORT: z
        .enum(['kafka', 'direct'])
        .default('kafka')
        .describe('`direct` hands events to the consumers in process, for a shop with only MySQL.'),
      KAFKA_BROKERS: list(z.string().regex(/^[\w.-]+:\d{1,5}$/, 'must be host:port, separated by commas'))
        .optional()
        .describe('Brokers as host:port, separated by commas. Required unless EVENT_TRANSPORT is `direct`.'),
      KAFKA_PREFIX: z
        .string()
        .regex(/^[\w.-]{1,100}$/, 'may hold only letters, digits, dots, dashes and underscores')
        .default('openrun')
        .describe('Starts the name of every topic and consumer group. Each shop on a cluster needs its own.'),
      KAFKA_PARTITIONS: wholeNumber(1, 256)
        .optional()
        .describe(
          'Partitions of a topic, when it is created, and so the most instances that share it for one consumer. By default one for each broker, since a lone broker syncs the partitions of a send to disk one after another.',
        ),
      KAFKA_REPLICATION: wholeNumber(1, 9)
        .optional()
        .describe(
          'Replicas of a topic, when it is created. By default 3, or one for each broker if there are fewer.',
        ),
      KAFKA_RETENTION_DAYS: wholeNumber(1, 3650)
        .default(7)
        .describe(
          'How long a topic keeps events, when it is created. The inbox keeps their ids for a week longer.',
        ),
      KAFKA_SESSION_TIMEOUT_MS: wholeNumber(1000, 300_000)
        .default(10_000)
        .describe('How long a silent consumer keeps its partitions.'),
      KAFKA_TLS: flag()
        .default(false)
        .describe("Encrypts the connection and checks the broker's certificate and name."),
      KAFKA_CA_FILE: z
        .string()
        .optional()
        .describe(
          "A PEM file with the authority that signed the brokers' certificates, if it is not a public one.",
        ),
      KAFKA_SASL_MECHANISM: z
        .enum(['plain', 'scram-sha-256', 'scram-sha-512'])
        .optional()
        .describe('`plain`, `scram-sha-256` or `scram-sha-512`.'),
      KAFKA_SASL_USERNAME: z.string().optional().describe('The SASL user.'),
      KAFKA_SASL_PASSWORD: z.string().optional().describe("The SASL user's password."),
      RELAY_LEASE_MS: wholeNumber(1000, 300_000)
        .default(8000)
        .describe('The longest that the lanes of a dead relay wait for another.'),
      JOB_BACKOFF_MS: wholeNumber(1, 3_600_000)
        .default(2000)
        .describe('The wait after a job first fails. It doubles with each failure, up to an hour.'),
      JOB_RETENTION_DAYS: wholeNumber(1, 3650)
        .default(14)
        .describe('How long finished and discarded jobs are kept. Dead letters stay until staff act.'),
    })
    .superRefine((settings, context) => {
      const refuse = (name: string, message: string): void =>
        context.addIssue({ code: 'custom', path: [name], message });
      if (settings.EVENT_TRANSPORT === 'kafka' && !settings.KAFKA_BROKERS) {
        refuse('KAFKA_BROKERS', 'set it to host:port, or set EVENT_TRANSPORT=direct');
      }
      if (settings.KAFKA_CA_FILE && !settings.KAFKA_TLS) refuse('KAFKA_CA_FILE', 'needs KAFKA_TLS=true');
      const sasl = [
        settings.KAFKA_SASL_MECHANISM,
        settings.KAFKA_SASL_USERNAME,
        settings.KAFKA_SASL_PASSWORD,
      ];
      if (sasl.some(Boolean) && !sasl.every(Boolean)) {
        refuse('KAFKA_SASL_MECHANISM', 'goes together with KAFKA_SASL_USERNAME and KAFKA_SASL_PASSWORD');
      }
    }),
) {}
