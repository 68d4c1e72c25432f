import { assertOutsideTransaction, runAs, Unavailable } from '@openrun/database';
import { Transport, type ConsumerProgress, type Message, type Subscription } from './transport.js';

/** Hands messages straight to the consumers. Until all have them they stay in the outbox, which is the only queue. */
export class DirectTransport extends Transport {
  private subscriptions: Subscription[] | undefined;

  async send(messages: Message[]): Promise<void> {
    assertOutsideTransaction('Sending events');
    if (!this.subscriptions) throw new Unavailable('The consumers have not started yet.');
    const deliveries = this.subscriptions.map((subscription) =>
      runAs('consumers', () =>
        subscription.deliver(messages.filter(({ topic }) => subscription.topics.includes(topic))),
      ),
    );
    // All must end before a failure is reported, or the resend would overtake those still running.
    await Promise.allSettled(deliveries);
    await Promise.all(deliveries);
  }

  subscribe(subscriptions: Subscription[]): void {
    this.subscriptions = subscriptions;
  }

  async progress(): Promise<ConsumerProgress[]> {
    return (this.subscriptions ?? []).map(({ name }) => ({ name, lag: 0, sent: 0 }));
  }

  /** Deliveries run within the relay's step, which shutdown already waits for. */
  async stopConsuming(): Promise<void> {}
}
