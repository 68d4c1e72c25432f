export { Audit } from './audit/audit.js';
export type { AuditReport } from './audit/audit.schemas.js';
export type { Operator } from './failures/failure-action.entity.js';
export { FailureActions } from './failures/failure-actions.js';
export { Failures } from './failures/failures.js';
export {
  actionsQuery,
  failuresQuery,
  retryDueBody,
  selectionBody,
  type ActionView,
  type Failure,
  type FailureDetail,
  type Resolution,
} from './failures/failures.schemas.js';
export { ResolveFailures, type Remedy } from './failures/resolve-failures.js';
export { OperationsModule } from './operations.module.js';
export { HoldRelays } from './pipeline/hold-relays.js';
export { Pipeline } from './pipeline/pipeline.js';
export type { PipelineSummary } from './pipeline/pipeline.schemas.js';
