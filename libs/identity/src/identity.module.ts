import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { AccessHook } from './access/access-hook.js';
import { AccessSettings } from './access/access.settings.js';
import { Tokens } from './access/tokens.js';
import { Account } from './accounts/account.entity.js';
import { Accounts } from './accounts/accounts.js';
import { CustomersController } from './accounts/customers.controller.js';
import { MeController } from './accounts/me.controller.js';
import { Profiles } from './accounts/profiles.js';
import { IdentitySettings } from './identity.settings.js';
import { AuthController } from './login/auth.controller.js';
import { LoginAttempts, Session } from './login/login.entities.js';
import { PasswordHasher } from './login/password-hasher.js';
import { PasswordResets } from './login/password-resets.js';
import { Passwords } from './login/passwords.js';
import { Sessions } from './login/sessions.js';
import { Throttle } from './login/throttle.js';
import { MailSettings } from './mail/mail.settings.js';
import { Mailer } from './mail/mailer.js';
import { CreateIdentity1798900200000 } from './migrations/create-identity.js';

const exported = [Accounts, Tokens, Mailer];

@Module({
  imports: [
    DatabaseModule.forFeature({
      entities: [Account, Session, LoginAttempts],
      migrations: [CreateIdentity1798900200000],
    }),
  ],
  controllers: [AuthController, MeController, CustomersController],
  providers: [
    ...exported,
    AccessSettings,
    IdentitySettings,
    MailSettings,
    AccessHook,
    Profiles,
    PasswordHasher,
    Passwords,
    PasswordResets,
    Sessions,
    Throttle,
  ],
  exports: exported,
})
export class IdentityModule {}
