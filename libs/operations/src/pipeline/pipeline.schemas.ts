import { z } from 'zod';

const jobKindSchema = z.object({
  kind: z.string(),
  pending: z.int(),
  processing: z.int(),
  failed: z.int(),
  deadLetters: z.int(),
  oldestDueMs: z.int().describe('How long the most overdue job has waited for a worker.'),
});

const relaySchema = z.object({ id: z.string(), lanes: z.array(z.int()) });

export const pipelineSchema = z.object({
  transport: z.enum(['kafka', 'direct']),
  outboxPending: z.int().describe('Events in the outbox: unsent, or acknowledged a moment ago.'),
  oldestPendingMs: z.int(),
  consumerLag: z.int().describe('Messages that consumers have yet to confirm, summed over the consumers.'),
  jobsPending: z.int().describe('Jobs that are PENDING, PROCESSING or FAILED.'),
  deadLetters: z.int(),
  brokerReachable: z.boolean().describe('When false, each lag is the last that this instance knew.'),
  heldKeys: z.int().describe('Keys whose events wait behind one that the broker refuses.'),
  consumers: z.array(
    z.object({
      name: z.string(),
      lag: z.int(),
      confirmed: z
        .int()
        .describe('Its position in its topics. If this stands still under a lag, it is stuck.'),
    }),
  ),
  jobs: z.array(jobKindSchema),
  relays: z.array(relaySchema).describe('The live relays of all instances.'),
  unownedLanes: z.array(z.int()).describe('Lanes with no live relay. Their events wait.'),
  pools: z
    .array(z.object({ name: z.string(), size: z.int(), inUse: z.int(), waiting: z.int() }))
    .describe('The database pools of the instance that answered.'),
});

export type JobKindSummary = z.output<typeof jobKindSchema>;
export type PipelineSummary = z.output<typeof pipelineSchema>;
