import { groupBy, type Sql } from '@openrun/database';
import { ItemNames } from '../items.js';
import { Shipment } from '../shipments/shipment.entities.js';
import { nextSteps } from './claim-status.js';
import { ClaimLine, type Claim } from './claim.entities.js';
import type { ClaimView } from './claims.schemas.js';

/** The claims as the API shows them. */
export async function presentClaims(sql: Sql, claims: Claim[]): Promise<ClaimView[]> {
  const ids = claims.map(({ id }) => id);
  const lines = groupBy(await sql.find(ClaimLine, ids), ({ claimId }) => claimId);
  const names = await ItemNames.load(sql, claims);
  const replacements = await replacementsOf(sql, claims);
  return claims.map((claim) => ({
    ...claim,
    nextSteps: nextSteps(claim),
    items: names.itemsOf(claim.orderId, lines.get(claim.id)!),
    replacementShipmentId: replacements.find(({ claimId }) => claimId === claim.id)?.id ?? null,
    createdAt: claim.createdAt.toISOString(),
    updatedAt: claim.updatedAt.toISOString(),
  }));
}

export async function replacementsOf(sql: Sql, claims: Claim[]): Promise<Shipment[]> {
  const exchanged = claims.filter(({ type, status }) => type === 'exchange' && status === 'completed');
  if (exchanged.length === 0) return [];
  return sql.select(Shipment, 'WHERE claim_id IN (?)', [exchanged.map(({ id }) => id)]);
}
