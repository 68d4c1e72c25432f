import { Body, Controller, Header, Ip, Post } from '@nestjs/common';
import { Route } from '@openrun/http';
import { RateLimit } from '../access/rate-limit.js';
import { Accounts } from '../accounts/accounts.js';
import { newAccountSchema, type NewAccount } from '../accounts/accounts.schemas.js';
import { IdentitySettings } from '../identity.settings.js';
import {
  credentialsSchema,
  refreshSchema,
  resetRequestSchema,
  resetSchema,
  tokenPairSchema,
  type Credentials,
  type Refresh,
  type Reset,
  type ResetRequest,
  type TokenPair,
} from './login.schemas.js';
import { PasswordResets } from './password-resets.js';
import { Passwords } from './passwords.js';
import { Sessions } from './sessions.js';

@Controller('v1/auth')
export class AuthController {
  private readonly perAddress: RateLimit;

  constructor(
    private readonly accounts: Accounts,
    private readonly passwords: Passwords,
    private readonly sessions: Sessions,
    private readonly resets: PasswordResets,
    settings: IdentitySettings,
  ) {
    this.perAddress = new RateLimit(settings.AUTH_REQUESTS_PER_MINUTE);
  }

  @Post('signup')
  @Header('cache-control', 'no-store')
  @Route('Create a customer account and log in', {
    public: true,
    status: 201,
    returns: tokenPairSchema,
    refusals: { 409: ['email_taken'] },
  })
  async signUp(
    @Body({ schema: newAccountSchema }) fields: NewAccount,
    @Ip() address: string,
  ): Promise<TokenPair> {
    this.admit(address);
    return this.sessions.start(await this.accounts.createCustomer(fields));
  }

  @Post('login')
  @Header('cache-control', 'no-store')
  @Route('Log in', { public: true, returns: tokenPairSchema, refusals: { 401: ['invalid_credentials'] } })
  logIn(
    @Body({ schema: credentialsSchema }) credentials: Credentials,
    @Ip() address: string,
  ): Promise<TokenPair> {
    this.admit(address);
    return this.passwords.logIn(credentials, address);
  }

  @Post('refresh')
  @Header('cache-control', 'no-store')
  @Route('Trade a refresh token for new tokens', { public: true, returns: tokenPairSchema })
  refresh(@Body({ schema: refreshSchema }) { refreshToken }: Refresh): Promise<TokenPair> {
    return this.sessions.refresh(refreshToken);
  }

  @Post('logout')
  @Route('End the login that a refresh token belongs to', { public: true, status: 204 })
  logOut(@Body({ schema: refreshSchema }) { refreshToken }: Refresh): Promise<void> {
    return this.sessions.end(refreshToken);
  }

  @Post('password-reset')
  @Route('Mail a reset token, if the email has an account', {
    public: true,
    status: 202,
    refusals: { 409: ['mail_not_configured'] },
  })
  requestReset(
    @Body({ schema: resetRequestSchema }) { email }: ResetRequest,
    @Ip() address: string,
  ): Promise<void> {
    this.admit(address);
    return this.resets.request(email, address);
  }

  @Post('password-reset/confirm')
  @Route('Set a new password with a mailed token, ending every login', {
    public: true,
    status: 204,
    refusals: { 400: ['invalid_request', 'invalid_reset_token'] },
  })
  confirmReset(@Body({ schema: resetSchema }) reset: Reset): Promise<void> {
    return this.resets.confirm(reset);
  }

  /** For the routes on which a stranger can cost the shop a hash or a mail. */
  private admit(address: string): void {
    const refusal = this.perAddress.count(address);
    if (refusal) throw refusal;
  }
}
