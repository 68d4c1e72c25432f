import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database, newId, Transactions, type Transaction } from '@openrun/database';
import { invalidRequest, notFound, Problem, toPage, type Page, type PageQuery } from '@openrun/http';
import { Destinations } from './destinations.js';
import { Endpoint, MAX_ENDPOINTS } from './endpoint.entity.js';
import type {
  EndpointChanges,
  EndpointView,
  EndpointWithSecret,
  NewEndpoint,
  Rotation,
} from './webhooks.schemas.js';
import { toEndpointView } from './webhooks.views.js';

const HOUR_MS = 3_600_000;

@Injectable()
export class Endpoints {
  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly destinations: Destinations,
  ) {}

  create({ url, eventTypes, description = null, enabled = true }: NewEndpoint): Promise<EndpointWithSecret> {
    this.assertReachable(url);
    return this.transactions.run(async (tx) => {
      const endpoint: Endpoint = {
        id: newId(),
        slot: await freeSlot(tx),
        url,
        description,
        eventTypes,
        enabled,
        secret: newSecret(),
        oldSecret: null,
        oldSecretExpiresAt: null,
        failingSince: null,
        createdAt: new Date(),
      };
      await tx.insert(Endpoint, [endpoint]);
      return { ...toEndpointView(endpoint), secret: endpoint.secret };
    });
  }

  async list({ limit, cursor }: PageQuery): Promise<Page<EndpointView>> {
    const endpoints = await this.database.select(
      Endpoint,
      `${cursor ? 'WHERE id < ?' : ''} ORDER BY id DESC LIMIT ${limit + 1}`,
      cursor?.slice(0, 1),
    );
    return toPage(endpoints.map(toEndpointView), limit, ({ id }) => [id]);
  }

  async get(id: string): Promise<EndpointView> {
    const [endpoint] = await this.database.find(Endpoint, [id]);
    if (!endpoint) throw notFound('webhook endpoint');
    return toEndpointView(endpoint);
  }

  change(id: string, changes: EndpointChanges): Promise<EndpointView> {
    if (changes.url) this.assertReachable(changes.url);
    return this.transactions.run(async (tx) => {
      const endpoint = Object.assign(await lockEndpoint(tx, id), changes);
      await tx.upsert(Endpoint, [endpoint], ['url', 'description', 'eventTypes', 'enabled']);
      return toEndpointView(endpoint);
    });
  }

  rotateSecret(id: string, { overlapHours }: Rotation): Promise<EndpointWithSecret> {
    return this.transactions.run(async (tx) => {
      const endpoint = await lockEndpoint(tx, id);
      endpoint.oldSecret = overlapHours > 0 ? endpoint.secret : null;
      endpoint.oldSecretExpiresAt = new Date(Date.now() + overlapHours * HOUR_MS);
      endpoint.secret = newSecret();
      await tx.upsert(Endpoint, [endpoint], ['secret', 'oldSecret', 'oldSecretExpiresAt']);
      return { ...toEndpointView(endpoint), secret: endpoint.secret };
    });
  }

  /** Its waiting deliveries end unsent as their jobs come up, and its log goes with retention. */
  async delete(id: string): Promise<void> {
    const deleted = await this.database.execute('DELETE FROM webhook_endpoints WHERE id = ?', [id]);
    if (deleted === 0) throw notFound('webhook endpoint');
  }

  private assertReachable(url: string): void {
    const message = this.destinations.objectionTo(new URL(url));
    if (message) throw invalidRequest({ field: 'url', message });
  }
}

export async function lockEndpoint(tx: Transaction, id: string): Promise<Endpoint> {
  const endpoint = (await tx.lock(Endpoint, [id])).get(id);
  if (!endpoint) throw notFound('webhook endpoint');
  return endpoint;
}

/** Two requests that pick the same slot meet at its unique key, and the loser's transaction reruns. */
async function freeSlot(tx: Transaction): Promise<number> {
  const taken = new Set((await tx.select(Endpoint, 'FOR UPDATE')).map(({ slot }) => slot));
  for (let slot = 0; slot < MAX_ENDPOINTS; slot += 1) if (!taken.has(slot)) return slot;
  throw new Problem(
    409,
    'too_many_endpoints',
    `A shop can have ${MAX_ENDPOINTS} webhook endpoints. Delete one first.`,
  );
}

function newSecret(): string {
  return `whsec_${randomBytes(32).toString('base64')}`;
}
