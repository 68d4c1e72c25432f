export { describeError, log } from './log.js';
export { currentTraceparent, inSpans, type Traced } from './tracing.js';
