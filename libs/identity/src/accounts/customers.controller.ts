import { Controller, Delete, Get, Param, Query } from '@nestjs/common';
import { pageOf, Route, type Page } from '@openrun/http';
import { Accounts } from './accounts.js';
import {
  customerId,
  customersQuery,
  profileSchema,
  type CustomersQuery,
  type Profile,
} from './accounts.schemas.js';
import { Profiles } from './profiles.js';

@Controller('v1/admin/customers')
export class CustomersController {
  constructor(
    private readonly accounts: Accounts,
    private readonly profiles: Profiles,
  ) {}

  @Get()
  @Route('List profiles, newest first, or find them by email or phone', { returns: pageOf(profileSchema) })
  list(@Query({ schema: customersQuery }) query: CustomersQuery): Promise<Page<Profile>> {
    return this.profiles.list(query);
  }

  @Get(':id')
  @Route("A customer's profile", { returns: profileSchema })
  get(@Param('id', { schema: customerId }) id: string): Promise<Profile> {
    return this.profiles.get(id);
  }

  @Delete(':id')
  @Route("Erase a customer's account and personal details", {
    status: 204,
    refusals: { 409: ['orders_open', 'claims_open'] },
  })
  erase(@Param('id', { schema: customerId }) id: string): Promise<void> {
    return this.accounts.erase(id);
  }
}
