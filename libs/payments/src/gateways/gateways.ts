import { assertOutsideTransaction } from '@openrun/database';
import { PermanentFailure } from '@openrun/messaging';
import type { GatewayName } from '../payment.entity.js';
import type { Gateway } from './gateway.js';

/** The gateways that have keys. A payment stays with the one that took it, whichever takes new payments now. */
export class Gateways {
  constructor(
    readonly current: GatewayName,
    private readonly connected: Gateway[],
    private readonly timeoutMs: number,
  ) {}

  /** Calls a gateway under a deadline, and never while a connection is held. */
  async call<T>(name: GatewayName, work: (gateway: Gateway, signal: AbortSignal) => Promise<T>): Promise<T> {
    assertOutsideTransaction('Calling the payment gateway');
    const gateway = this.connected.find((candidate) => candidate.name === name);
    if (!gateway)
      throw new PermanentFailure(`This payment was made with ${name}. Set that gateway's keys, then retry.`);

    const abort = new AbortController();
    const deadline = setTimeout(() => abort.abort(), this.timeoutMs);
    try {
      return await work(gateway, abort.signal);
    } finally {
      clearTimeout(deadline);
    }
  }
}
