import { createRequire } from 'node:module';
import { groupBy } from '@openrun/database';
import type { ICustomPartitioner, Message, PartitionerArgs } from 'kafkajs';
import { decodeRecord, encodeRecord } from './records.js';

interface RequestQueue {
  pending: unknown[];
  inflight: Map<number, { sentAt: number; requestTimeout: number; timeoutRequest(): void }>;
  requestTimeoutIntervalId: NodeJS.Timeout;
  isConnected(): boolean;
  destroy(): void;
  scheduleRequestTimeoutCheck: (this: RequestQueue) => void;
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

const require = createRequire(import.meta.url);

/** kafkajs 2.2.4 with its wasteful parts replaced. Its version is pinned so that they stay as they are found here. */
export function tunedKafkajs(): typeof import('kafkajs') {
  // It re-arms a zero-delay timer on every idle connection, which costs several percent of a core.
  const queue: RequestQueue = require('kafkajs/src/network/requestQueue').prototype;
  const { scheduleCheckPendingRequests } = queue;
  queue.scheduleCheckPendingRequests = function (): void {
    if (this.pending.length > 0) scheduleCheckPendingRequests.call(this);
  };

  // It looks for overdue requests ten times a second on each connection. Our deadlines are ten seconds.
  queue.scheduleRequestTimeoutCheck = function (): void {
    this.destroy();
    this.requestTimeoutIntervalId = setInterval(() => {
      for (const request of this.inflight.values())
        if (Date.now() - request.sentAt > request.requestTimeout) request.timeoutRequest();
      if (!this.isConnected()) this.destroy();
    }, 2000);
  };

  // For each header of each record it takes a fresh buffer from the system when it writes, and copies all the
  // headers so far when it reads.
  replace('kafkajs/src/protocol/recordBatch/record/v0', encodeRecord);
  replace('kafkajs/src/protocol/recordBatch/record/v0/decoder', decodeRecord);

  // It copies a partition's list of messages for each one that it adds.
  replace('kafkajs/src/producer/groupMessagesPerPartition', groupByPartition);
  return require('kafkajs');
}

function groupByPartition({
  topic,
  partitionMetadata,
  messages,
  partitioner,
}: Omit<PartitionerArgs, 'message'> & {
  messages: Message[];
  partitioner: ReturnType<ICustomPartitioner>;
}): Record<number, Message[]> {
  if (partitionMetadata.length === 0) return {};
  return Object.fromEntries(
    groupBy(messages, (message) => partitioner({ topic, partitionMetadata, message })),
  );
}

/** Works only before the modules that use this one are loaded. */
function replace(module: string, exports: unknown): void {
  require(module);
  require.cache[require.resolve(module)]!.exports = exports;
}
