import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { AuditController } from './audit/audit.controller.js';
import { Audit } from './audit/audit.js';
import { FailureAction } from './failures/failure-action.entity.js';
import { FailureActions } from './failures/failure-actions.js';
import { FailuresController } from './failures/failures.controller.js';
import { Failures } from './failures/failures.js';
import { ResolveFailures } from './failures/resolve-failures.js';
import { MetricsController } from './metrics/metrics.controller.js';
import { PipelineMetrics } from './metrics/pipeline-metrics.js';
import { CreateFailureActions1798900150000 } from './migrations/create-failure-actions.js';
import { OperationsSettings } from './operations.settings.js';
import { BrokerProgress } from './pipeline/broker-progress.js';
import { HoldRelays } from './pipeline/hold-relays.js';
import { PipelineController } from './pipeline/pipeline.controller.js';
import { Pipeline } from './pipeline/pipeline.js';
import { PipelineStore } from './pipeline/pipeline.store.js';
import { Snapshots } from './snapshots.js';
import { Tracing } from './tracing.js';

@Module({
  imports: [
    DatabaseModule.forFeature({ entities: [FailureAction], migrations: [CreateFailureActions1798900150000] }),
  ],
  controllers: [PipelineController, FailuresController, AuditController, MetricsController],
  providers: [
    OperationsSettings,
    Snapshots,
    BrokerProgress,
    PipelineStore,
    Pipeline,
    HoldRelays,
    Failures,
    FailureActions,
    ResolveFailures,
    Audit,
    PipelineMetrics,
    Tracing,
  ],
})
export class OperationsModule {}
