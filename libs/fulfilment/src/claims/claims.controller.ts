import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import {
  Caller,
  Idempotent,
  pageOf,
  pageQuery,
  Route,
  type IdempotentRequest,
  type Page,
  type PageQuery,
} from '@openrun/http';
import { AdvanceClaim } from './advance-claim.js';
import { ClaimSearch } from './claim-search.js';
import {
  claimableSchema,
  claimQuery,
  claimSchema,
  newClaimSchema,
  type ClaimableView,
  type ClaimQuery,
  type ClaimView,
  type NewClaim,
} from './claims.schemas.js';
import { RequestClaim } from './request-claim.js';

@Controller('v1')
export class ClaimsController {
  constructor(
    private readonly requesting: RequestClaim,
    private readonly advancing: AdvanceClaim,
    private readonly search: ClaimSearch,
  ) {}

  @Get('orders/:id/claimable')
  @Route('See which units of one of your orders can be claimed, and until when', {
    returns: pageOf(claimableSchema),
  })
  claimable(@Param('id') orderId: string, @Caller() customer: Caller): Promise<Page<ClaimableView>> {
    return this.search.claimable(orderId, customer.id);
  }

  @Post('orders/:id/claims')
  @Route('Ask to return or exchange delivered units', {
    status: 201,
    returns: claimSchema,
    refusals: {
      409: ['invalid_state', 'quantity_unavailable', 'claim_window_closed', 'too_many_claims'],
      422: ['idempotency_key_reused'],
    },
  })
  request(
    @Param('id') orderId: string,
    @Body({ schema: newClaimSchema }) claim: NewClaim,
    @Caller() { id }: Caller,
    @Idempotent() request: IdempotentRequest,
  ): Promise<ClaimView> {
    return this.requesting.request(orderId, claim, { id, role: 'customer' }, request);
  }

  @Get('orders/:id/claims')
  @Route('List the claims of one of your orders, oldest first', { returns: pageOf(claimSchema) })
  ofOrder(
    @Param('id') orderId: string,
    @Query({ schema: pageQuery }) query: PageQuery,
    @Caller() customer: Caller,
  ): Promise<Page<ClaimView>> {
    return this.search.ofOrder(orderId, query, customer.id);
  }

  @Get('claims')
  @Route('List your claims', { returns: pageOf(claimSchema) })
  list(
    @Query({ schema: claimQuery }) query: ClaimQuery,
    @Caller() customer: Caller,
  ): Promise<Page<ClaimView>> {
    return this.search.list({ ...query, customerId: customer.id });
  }

  @Get('claims/:id')
  @Route('Read one of your claims', { returns: claimSchema })
  get(@Param('id') id: string, @Caller() customer: Caller): Promise<ClaimView> {
    return this.search.get(id, customer.id);
  }

  @Post('claims/:id/withdraw')
  @Route('Withdraw one of your claims before its goods arrive', {
    returns: claimSchema,
    refusals: { 409: ['invalid_state'] },
  })
  withdraw(@Param('id') claimId: string, @Caller() { id }: Caller): Promise<ClaimView> {
    return this.advancing.withdraw(claimId, { id, role: 'customer' });
  }
}
