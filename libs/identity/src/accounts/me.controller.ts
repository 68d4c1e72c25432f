import { Body, Controller, Delete, Get, Header, Ip, Post, Put } from '@nestjs/common';
import { Caller, Route } from '@openrun/http';
import {
  passwordChangeSchema,
  tokenPairSchema,
  type PasswordChange,
  type TokenPair,
} from '../login/login.schemas.js';
import { Passwords } from '../login/passwords.js';
import { Accounts } from './accounts.js';
import { profileChangeSchema, profileSchema, type Profile, type ProfileChange } from './accounts.schemas.js';
import { Profiles } from './profiles.js';

@Controller('v1/me')
export class MeController {
  constructor(
    private readonly accounts: Accounts,
    private readonly profiles: Profiles,
    private readonly passwords: Passwords,
  ) {}

  @Get()
  @Route("The caller's profile", { returns: profileSchema })
  get(@Caller() caller: Caller): Promise<Profile> {
    return this.profiles.own(caller);
  }

  @Put()
  @Route("Change the caller's profile", {
    returns: profileSchema,
    refusals: { 403: ['wrong_password'], 409: ['email_taken', 'no_password'] },
  })
  change(
    @Caller() caller: Caller,
    @Body({ schema: profileChangeSchema }) change: ProfileChange,
    @Ip() address: string,
  ): Promise<Profile> {
    return this.profiles.change(caller, change, address);
  }

  @Post('password')
  @Header('cache-control', 'no-store')
  @Route('Change the password, ending every earlier login', {
    returns: tokenPairSchema,
    refusals: { 403: ['wrong_password'], 409: ['no_password'] },
  })
  changePassword(
    @Caller() caller: Caller,
    @Body({ schema: passwordChangeSchema }) change: PasswordChange,
    @Ip() address: string,
  ): Promise<TokenPair> {
    return this.passwords.change(caller, change, address);
  }

  @Delete()
  @Route("Erase the caller's account and personal details", {
    status: 204,
    refusals: { 409: ['orders_open', 'claims_open'] },
  })
  erase(@Caller() caller: Caller): Promise<void> {
    return this.accounts.erase(caller.id);
  }
}
