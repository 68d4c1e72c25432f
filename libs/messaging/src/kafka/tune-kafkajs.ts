import { createRequire } from 'node:module';
import { decodeRecord, encodeRecord } from './records.js';

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

const require = createRequire(import.meta.url);

/** Replaces three wasteful parts of kafkajs 2.2.4. Its version is pinned so that they stay as they are found here. */
export function tuneKafkajs(): void {
  // It re-arms a zero-delay timer on every idle connection, which costs several percent of a core.
  const queue: RequestQueue = require('kafkajs/src/network/requestQueue').prototype;
  const { scheduleCheckPendingRequests } = queue;
  queue.scheduleCheckPendingRequests = function (): void {
    if (this.pending.length > 0) scheduleCheckPendingRequests.call(this);
  };

  // For each header of each record it takes a fresh buffer from the system when it writes, and copies all the
  // headers so far when it reads.
  replace('kafkajs/src/protocol/recordBatch/record/v0', encodeRecord);
  replace('kafkajs/src/protocol/recordBatch/record/v0/decoder', decodeRecord);
}

/** kafkajs loads the modules that use these only with its first request. */
function replace(module: string, exports: unknown): void {
  require(module);
  require.cache[require.resolve(module)]!.exports = exports;
}
