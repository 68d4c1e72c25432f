import { Module } from '@nestjs/common';
import { AuditController } from './audit/audit.controller.js';
import { Audit } from './audit/audit.js';
import { BrokerProgress } from './pipeline/broker-progress.js';
import { PipelineController } from './pipeline/pipeline.controller.js';
import { Pipeline } from './pipeline/pipeline.js';
import { PipelineStore } from './pipeline/pipeline.store.js';
import { Snapshots } from './snapshots.js';

@Module({
  controllers: [PipelineController, AuditController],
  providers: [Snapshots, BrokerProgress, PipelineStore, Pipeline, Audit],
})
export class OperationsModule {}
