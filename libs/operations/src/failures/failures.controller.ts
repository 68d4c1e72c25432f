import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { Caller, id, pageOf, Route, type Page } from '@openrun/http';
import type { Operator } from './failure-action.entity.js';
import { FailureActions } from './failure-actions.js';
import { Failures } from './failures.js';
import {
  actionSchema,
  actionsQuery,
  failureDetailSchema,
  failureSchema,
  failuresQuery,
  reasonBody,
  resolutionSchema,
  retriedSchema,
  retryDueBody,
  selectionBody,
  type ActionsQuery,
  type ActionView,
  type Failure,
  type FailureDetail,
  type FailuresQuery,
  type ReasonBody,
  type Resolution,
  type Retried,
  type RetryDue,
  type Selection,
} from './failures.schemas.js';
import { ResolveFailures } from './resolve-failures.js';

@Controller('v1/admin/failures')
export class FailuresController {
  constructor(
    private readonly failures: Failures,
    private readonly resolve: ResolveFailures,
    private readonly actions: FailureActions,
  ) {}

  @Get()
  @Route('List failed jobs and dead letters, latest first', { returns: pageOf(failureSchema) })
  list(@Query({ schema: failuresQuery }) query: FailuresQuery): Promise<Page<Failure>> {
    return this.failures.list(query);
  }

  @Get('actions')
  @Route('List who retried or discarded what, latest first', { returns: pageOf(actionSchema) })
  listActions(@Query({ schema: actionsQuery }) query: ActionsQuery): Promise<Page<ActionView>> {
    return this.actions.list(query);
  }

  @Get(':id')
  @Route('Show a job with its payload and attempts', { returns: failureDetailSchema })
  show(@Param('id', { schema: id }) jobId: string): Promise<FailureDetail> {
    return this.failures.show(jobId);
  }

  @Post('retry')
  @Route('Run failures again, by id or by filter', { returns: resolutionSchema })
  retryMany(@Body({ schema: selectionBody }) body: Selection, @Caller() caller: Caller): Promise<Resolution> {
    return this.resolve.many('retry', body, operatorOf(caller));
  }

  @Post('discard')
  @Route('Give failures up for good, by id or by filter', { returns: resolutionSchema })
  discardMany(
    @Body({ schema: selectionBody }) body: Selection,
    @Caller() caller: Caller,
  ): Promise<Resolution> {
    return this.resolve.many('discard', body, operatorOf(caller));
  }

  @Post('retry-due')
  @Route('Run FAILED jobs now instead of at the end of their backoff', { returns: retriedSchema })
  retryDue(@Body({ schema: retryDueBody }) body: RetryDue, @Caller() caller: Caller): Promise<Retried> {
    return this.resolve.retryDue(body, operatorOf(caller));
  }

  @Post(':id/retry')
  @Route('Run a failure again', { returns: failureDetailSchema, refusals: { 409: ['not_failed'] } })
  async retry(
    @Param('id', { schema: id }) jobId: string,
    @Body({ schema: reasonBody }) { reason }: ReasonBody,
    @Caller() caller: Caller,
  ): Promise<FailureDetail> {
    await this.resolve.one('retry', jobId, operatorOf(caller), reason);
    return this.failures.show(jobId);
  }

  @Post(':id/discard')
  @Route('Give a failure up for good', { returns: failureDetailSchema, refusals: { 409: ['not_failed'] } })
  async discard(
    @Param('id', { schema: id }) jobId: string,
    @Body({ schema: reasonBody }) { reason }: ReasonBody,
    @Caller() caller: Caller,
  ): Promise<FailureDetail> {
    await this.resolve.one('discard', jobId, operatorOf(caller), reason);
    return this.failures.show(jobId);
  }
}

function operatorOf(caller: Caller): Operator {
  return { actor: caller.id, via: 'api' };
}
