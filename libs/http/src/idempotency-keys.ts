import type { Transaction } from '@openrun/database';
import { IdempotencyKey } from './idempotency-key.entity.js';
import type { IdempotentRequest } from './idempotent-request.js';
import { Problem } from './problem.js';

/**
 * The keys of one transaction's requests. A key commits with the change that it stands for, and only then, so
 * a refused request may be sent again. Load them after locking the rows that the requests are about. If two
 * instances still race, the loser's insert fails, and its transaction reruns and finds the winner's key.
 */
export class IdempotencyKeys {
  private readonly added: IdempotencyKey[] = [];

  private constructor(
    private readonly tx: Transaction,
    private readonly known: Map<string, IdempotencyKey>,
  ) {}

  static async load(tx: Transaction, requests: IdempotentRequest[]): Promise<IdempotencyKeys> {
    const keys = await tx.find(
      IdempotencyKey,
      requests.map(({ id }) => id),
    );
    return new IdempotencyKeys(tx, new Map(keys.map((key) => [key.id, key])));
  }

  /** For a single request: runs `create` unless it has run before. Resolves to the id that it returned. */
  static async once(
    tx: Transaction,
    request: IdempotentRequest,
    create: () => Promise<string>,
  ): Promise<string> {
    const keys = await IdempotencyKeys.load(tx, [request]);
    const earlier = keys.recall(request);
    if (earlier instanceof Problem) throw earlier;
    if (earlier !== undefined) return earlier;
    const resourceId = await create();
    keys.remember(request, resourceId);
    await keys.save();
    return resourceId;
  }

  /** The resource that this request already made, a refusal if its key was used for another, or else undefined. */
  recall({ id, fingerprint }: IdempotentRequest): string | Problem | undefined {
    const earlier = this.known.get(id);
    if (!earlier || earlier.fingerprint === fingerprint()) return earlier?.resourceId;
    return new Problem(
      422,
      'idempotency_key_reused',
      'This Idempotency-Key was used for another request. Send a new key.',
    );
  }

  remember({ id, fingerprint }: IdempotentRequest, resourceId: string): void {
    const key = { id, fingerprint: fingerprint(), resourceId };
    this.known.set(id, key);
    this.added.push(key);
  }

  save(): Promise<void> {
    return this.tx.insert(IdempotencyKey, this.added);
  }
}
