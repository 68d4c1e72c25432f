import { Injectable } from '@nestjs/common';
import { Database, type Sql } from '@openrun/database';
import { notFound, toPage, type Page, type PageQuery } from '@openrun/http';
import { assertOrder } from '../assert-order.js';
import { FulfilmentSettings } from '../fulfilment.settings.js';
import { DROPPED, OPEN } from './claim-status.js';
import { presentClaims } from './claim-view.js';
import { Claim } from './claim.entities.js';
import type { ClaimableView, ClaimQuery, ClaimView } from './claims.schemas.js';
import type { Lot } from './pick-units.js';

const DAY_MS = 86_400_000;

/** Reads of claims. With a `customerId` they see that customer's only; without, they are for staff. */
@Injectable()
export class ClaimSearch {
  constructor(
    private readonly database: Database,
    private readonly settings: FulfilmentSettings,
  ) {}

  async get(claimId: string, customerId?: string): Promise<ClaimView> {
    return (await presentClaims(this.database, [await findClaim(this.database, claimId, customerId)]))[0]!;
  }

  async list(query: ClaimQuery): Promise<Page<ClaimView>> {
    const filters = filtersOf(query);
    const found = await this.database.select(
      Claim,
      `FORCE INDEX (${indexFor(query)}) WHERE ${['TRUE', ...filters.keys()].join(' AND ')}
       ORDER BY id ${query.sort === 'oldest' ? 'ASC' : 'DESC'} LIMIT ?`,
      [...filters.values(), query.limit + 1],
    );
    const { items, nextCursor } = toPage(found, query.limit, ({ id }) => [id]);
    return { items: await presentClaims(this.database, items), nextCursor };
  }

  async ofOrder(orderId: string, query: PageQuery, customerId?: string): Promise<Page<ClaimView>> {
    await assertOrder(this.database, orderId, customerId);
    return this.list({ ...query, orderId, sort: 'oldest' });
  }

  async claimable(orderId: string, customerId: string): Promise<Page<ClaimableView>> {
    await assertOrder(this.database, orderId, customerId);
    const now = new Date();
    const open = (await this.lotsOf(this.database, orderId)).filter(({ closesAt }) => closesAt > now);
    return { items: open.map((lot) => ({ ...lot, closesAt: lot.closesAt.toISOString() })), nextCursor: null };
  }

  /**
   * What the customer has in hand and outside any claim. Exchanged units stay taken from their parcel for good;
   * the replacement is a parcel like any other, and so counts once it is delivered.
   */
  async lotsOf(sql: Sql, orderId: string): Promise<Lot[]> {
    const rows = await sql.query<Omit<Lot, 'closesAt'> & { deliveredAt: Date }>(
      `SELECT shipments.id AS shipmentId, line.product_id AS productId, delivered_at AS deliveredAt,
              line.quantity - COALESCE(taken.quantity, 0) AS quantity
       FROM shipments FORCE INDEX (by_order)
       JOIN shipment_lines AS line ON line.shipment_id = shipments.id
       LEFT JOIN (SELECT shipment_id, product_id, SUM(quantity) AS quantity
                  FROM claims FORCE INDEX (by_order) JOIN claim_lines ON claim_id = claims.id
                  WHERE order_id = ? AND status NOT IN (?) GROUP BY shipment_id, product_id) AS taken
         ON taken.shipment_id = line.shipment_id AND taken.product_id = line.product_id
       WHERE order_id = ? AND delivered_at IS NOT NULL AND line.quantity > COALESCE(taken.quantity, 0)
       ORDER BY delivered_at, shipments.id, line.product_id`,
      [orderId, DROPPED, orderId],
    );
    const windowMs = this.settings.CLAIM_WINDOW_DAYS * DAY_MS;
    return rows.map(({ deliveredAt, ...lot }) => ({ ...lot, closesAt: new Date(+deliveredAt + windowMs) }));
  }
}

export async function findClaim(sql: Sql, claimId: string, customerId?: string): Promise<Claim> {
  const [claim] = await sql.find(Claim, [claimId]);
  if (!claim || (customerId !== undefined && claim.customerId !== customerId)) throw notFound('claim');
  return claim;
}

/** Each condition with its one parameter. */
function filtersOf({ orderId, customerId, status, type, cursor, sort }: ClaimQuery): Map<string, unknown> {
  const filters = new Map<string, unknown>();
  if (cursor) filters.set(sort === 'oldest' ? 'id > ?' : 'id < ?', cursor[0]);
  if (orderId !== undefined) filters.set('order_id = ?', orderId);
  if (customerId !== undefined) filters.set('customer_id = ?', customerId);
  if (status) filters.set('status IN (?)', status === 'open' ? OPEN : [status]);
  if (type) filters.set('type = ?', type);
  return filters;
}

/** The narrowest. Left to itself MySQL may walk every claim in id order, tempted by the limit. */
function indexFor({ orderId, customerId, status, type }: ClaimQuery): string {
  if (orderId !== undefined) return 'by_order';
  if (customerId !== undefined) return 'by_customer';
  if (status) return 'by_status';
  return type ? 'by_type' : 'PRIMARY';
}
