export { exportTraces } from './export-traces.js';
export { describeError, log } from './log.js';
export { traceRequests } from './trace-requests.js';
export { currentTraceparent, inSpans, type Traced } from './tracing.js';
