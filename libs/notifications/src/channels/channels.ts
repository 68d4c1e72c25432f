import { Injectable } from '@nestjs/common';
import { AlimtalkChannel } from './alimtalk-channel.js';
import type { Channel } from './channel.js';
import { EmailChannel } from './email-channel.js';

@Injectable()
export class Channels {
  readonly all: Channel[];
  readonly configured: Channel[];

  constructor(email: EmailChannel, alimtalk: AlimtalkChannel) {
    this.all = [email, alimtalk];
    this.configured = this.all.filter(({ configured }) => configured);
  }
}
