/** An event as it travels. Topics are named without the shop's prefix. */
export interface Message {
  topic: string;
  key: string;
  headers: Record<string, string>;
  value: string | Buffer;
}

export interface Tempo {
  /** How long to let messages gather after a small delivery. */
  restMs: number;
  /** Whether its deliveries can wait while the process is overloaded. */
  patient: boolean;
}

export interface Subscription {
  /** Also names the consumer group. */
  name: string;
  topics: string[];
  tempo: Tempo;
  /** Resolves once every message is applied or parked. It fails only in an outage, and is then called again. */
  deliver(messages: Message[]): Promise<void>;
}

export interface ConsumerProgress {
  name: string;
  /** Messages that the consumer has yet to confirm. */
  lag: number;
  /** Messages ever sent to its topics. It only grows. */
  sent: number;
}

/** The broker refused the messages themselves, so sending the same again cannot succeed. */
export class Unsendable extends Error {
  override readonly name = 'Unsendable';
}

export abstract class Transport {
  /** Resolves once all the messages are safe. Throws `Unsendable`, or `Unavailable` for anything else. */
  abstract send(messages: Message[]): Promise<void>;

  /** Called once, in every process. */
  abstract subscribe(subscriptions: Subscription[]): void;

  /** Throws `Unavailable` if the broker cannot be asked. */
  abstract progress(): Promise<ConsumerProgress[]>;

  /** Lets current deliveries finish, and starts no more. */
  abstract stopConsuming(): Promise<void>;
}
