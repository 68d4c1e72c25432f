import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { Caller, pageOf, pageQuery, Route, type Page, type PageQuery } from '@openrun/http';
import { trackingSchema, type Tracking } from '../shipments/shipments.schemas.js';
import { AdvanceClaim } from './advance-claim.js';
import { ClaimSearch } from './claim-search.js';
import {
  bookingSchema,
  claimSchema,
  receiptSchema,
  rejectionSchema,
  staffClaimQuery,
  type ClaimQuery,
  type ClaimView,
  type NewBooking,
  type Receipt,
  type Rejection,
} from './claims.schemas.js';

const STEP = { returns: claimSchema, refusals: { 409: ['invalid_state'] } };

@Controller('v1/admin')
export class StaffClaimsController {
  constructor(
    private readonly advancing: AdvanceClaim,
    private readonly search: ClaimSearch,
  ) {}

  @Get('claims')
  @Route('List and filter all claims', { returns: pageOf(claimSchema) })
  list(@Query({ schema: staffClaimQuery }) query: ClaimQuery): Promise<Page<ClaimView>> {
    return this.search.list(query);
  }

  @Get('orders/:id/claims')
  @Route('List the claims of any order, oldest first', { returns: pageOf(claimSchema) })
  ofOrder(
    @Param('id') orderId: string,
    @Query({ schema: pageQuery }) query: PageQuery,
  ): Promise<Page<ClaimView>> {
    return this.search.ofOrder(orderId, query);
  }

  @Get('claims/:id')
  @Route('Read any claim', { returns: claimSchema })
  get(@Param('id') id: string): Promise<ClaimView> {
    return this.search.get(id);
  }

  @Post('claims/:id/approve')
  @Route('Approve a claim, which for an exchange holds its replacement stock', {
    returns: claimSchema,
    refusals: { 409: ['invalid_state', 'out_of_stock'] },
  })
  approve(@Param('id') id: string, @Caller() by: Caller): Promise<ClaimView> {
    return this.advancing.approve(id, by);
  }

  @Post('claims/:id/book-pickup')
  @Route('Record or change the pickup of an approved claim', STEP)
  bookPickup(
    @Param('id') id: string,
    @Body({ schema: bookingSchema }) booking: NewBooking,
    @Caller() by: Caller,
  ): Promise<ClaimView> {
    return this.advancing.bookPickup(id, booking, by);
  }

  @Post('claims/:id/reject')
  @Route('Reject a claim that has not been received', STEP)
  reject(
    @Param('id') id: string,
    @Body({ schema: rejectionSchema }) rejection: Rejection,
    @Caller() by: Caller,
  ): Promise<ClaimView> {
    return this.advancing.reject(id, rejection, by);
  }

  @Post('claims/:id/receive')
  @Route("Accept a claim's goods, which completes and refunds a return", STEP)
  receive(
    @Param('id') id: string,
    @Body({ schema: receiptSchema }) receipt: Receipt,
    @Caller() by: Caller,
  ): Promise<ClaimView> {
    return this.advancing.receive(id, receipt, by);
  }

  @Post('claims/:id/ship-replacement')
  @Route('Ship the replacement of a received exchange, which completes it', STEP)
  shipReplacement(
    @Param('id') id: string,
    @Body({ schema: trackingSchema }) tracking: Tracking,
    @Caller() by: Caller,
  ): Promise<ClaimView> {
    return this.advancing.shipReplacement(id, tracking, by);
  }
}
