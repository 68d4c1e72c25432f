import { Controller, Get } from '@nestjs/common';
import { Route } from '@openrun/http';
import { Pipeline } from './pipeline.js';
import { pipelineSchema, type PipelineSummary } from './pipeline.schemas.js';

@Controller('v1/admin/pipeline')
export class PipelineController {
  constructor(private readonly pipeline: Pipeline) {}

  @Get()
  @Route('Events and jobs that are on their way', { returns: pipelineSchema })
  summary(): Promise<PipelineSummary> {
    return this.pipeline.summary();
  }
}
