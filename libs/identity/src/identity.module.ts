import { Module } from '@nestjs/common';
import { AccessHook } from './access/access-hook.js';
import { AccessSettings } from './access/access.settings.js';
import { Tokens } from './access/tokens.js';

@Module({
  providers: [AccessSettings, AccessHook, Tokens],
  exports: [Tokens],
})
export class IdentityModule {}
