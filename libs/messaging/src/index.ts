export { BatchServer, connectConsumers } from './consumers/batch-server.js';
export { Consumers } from './consumers/consumers.js';
export { Consumes } from './consumers/consumes.js';
export {
  defineJob,
  NotYet,
  PermanentFailure,
  type JobDefinition,
  type RunningJob,
} from './jobs/job-definition.js';
export { Job, JOB_STATES, type JobNote, type JobState } from './jobs/job.entity.js';
export { JobRunner } from './jobs/job-runner.js';
export { Jobs, type NewJob } from './jobs/jobs.js';
export { Pace } from './jobs/pace.js';
export { LossyEvents } from './lossy-events.js';
export { MessagingModule } from './messaging.module.js';
export { MessagingSettings } from './messaging.settings.js';
export { Outbox, type Backlog } from './outbox/outbox.js';
export { Quiet } from './quiet.js';
export { Transport, type ConsumerProgress } from './transport.js';
