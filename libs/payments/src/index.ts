export type { Verdict } from './gateways/gateway.js';
export { Gateways } from './gateways/gateways.js';
export { DECLINES, GATEWAY_NAMES, Payment, PAYMENT_STATUSES } from './payment.entity.js';
export { Payments } from './payments.js';
export { PaymentsModule } from './payments.module.js';
export { PaymentSettings } from './payments.settings.js';
export { REFUND_STATUSES } from './refunds/refund.entity.js';
export { RefundFailed, RefundSucceeded } from './refunds/refund.events.js';
export { Refunds, type RefundRequest } from './refunds/refunds.js';
