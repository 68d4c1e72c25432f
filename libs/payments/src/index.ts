export { PaymentsModule } from './payments.module.js';
export { RefundFailed, RefundSucceeded } from './refunds/refund.events.js';
export { Refunds } from './refunds/refunds.js';
