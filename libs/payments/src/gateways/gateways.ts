import { assertOutsideTransaction } from '@openrun/database';
import { PermanentFailure } from '@openrun/messaging';
import type { GatewayName } from '../payment.entity.js';
import { NoVerdict, type Gateway } from './gateway.js';

/** The gateways that have keys. A payment stays with the one that took it, whichever takes new payments now. */
export class Gateways {
  constructor(
    readonly current: GatewayName,
    private readonly connected: Gateway[],
    private readonly timeoutMs: number,
  ) {}

  find(name: string): Gateway | undefined {
    return this.connected.find((gateway) => gateway.name === name);
  }

  /** Calls a gateway under a deadline, and never while a connection is held. */
  async call<T>(name: GatewayName, work: (gateway: Gateway, signal: AbortSignal) => Promise<T>): Promise<T> {
    assertOutsideTransaction('Calling the payment gateway');
    const gateway = this.find(name);
    if (!gateway)
      throw new PermanentFailure(`This payment was made with ${name}. Set that gateway's keys, then retry.`);

    const abort = new AbortController();
    return new Promise((resolve, reject) => {
      // Not every client takes a signal. A call that carries on is only one more whose answer is lost.
      const deadline = setTimeout(() => {
        reject(new NoVerdict(`The gateway did not answer within ${this.timeoutMs} ms.`));
        abort.abort();
      }, this.timeoutMs);
      void work(gateway, abort.signal)
        .then(resolve, reject)
        .finally(() => clearTimeout(deadline));
    });
  }
}
