import { createRequire } from 'node:module';
import { encodeRecord } from './encode-record.js';

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

const require = createRequire(import.meta.url);
const RECORD_ENCODER = require.resolve('kafkajs/src/protocol/recordBatch/record/v0');

/** Replaces two wasteful parts of kafkajs 2.2.4. Its version is pinned so that they stay as they are found here. */
export function tuneKafkajs(): void {
  // It re-arms a zero-delay timer on every idle connection, which costs several percent of a core.
  const queue: RequestQueue = require('kafkajs/src/network/requestQueue').prototype;
  const { scheduleCheckPendingRequests } = queue;
  queue.scheduleCheckPendingRequests = function (): void {
    if (this.pending.length > 0) scheduleCheckPendingRequests.call(this);
  };

  // It takes a fresh buffer from the system for each header of each record, which is most of the cost of a send.
  require(RECORD_ENCODER);
  require.cache[RECORD_ENCODER]!.exports = encodeRecord;
}
