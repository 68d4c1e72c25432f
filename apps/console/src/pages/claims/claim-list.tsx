import type { ReactNode } from 'react';
import type { Pages } from '../../api/queries';
import type { Schemas } from '../../api/types';
import { money } from '../../format';
import { words } from '../../language';
import { EntryList } from '../../ui/entry-list';
import { OrderLink, statusBadge, Time } from '../../ui/values';
import { addressLines, ItemList } from '../orders/item-list';
import { ClaimSteps } from './claim-steps';

type Claim = Schemas['Claim'];

export const CLAIM_TYPES = words<Record<Claim['type'], string>>({
  return: ['Return', '반품'],
  exchange: ['Exchange', '교환'],
});

export const CLAIM_STATUSES = words<Record<Claim['status'], string>>({
  requested: ['Requested', '접수'],
  approved: ['Approved', '승인'],
  pickup_booked: ['Pickup booked', '수거 예약'],
  received: ['Received', '입고'],
  completed: ['Completed', '완료'],
  rejected: ['Rejected', '거절'],
  withdrawn: ['Withdrawn', '철회'],
});

const Status = statusBadge(CLAIM_STATUSES, {
  requested: 'warn',
  approved: 'info',
  pickup_booked: 'info',
  received: 'info',
  completed: 'good',
  rejected: 'neutral',
  withdrawn: 'neutral',
});

const t = words({
  address: ['Collect from', '수거지'],
  preferred: ['Preferred day', '희망 수거일'],
  booked: ['Pickup', '수거'],
  rejection: ['Rejected because', '거절 사유'],
  refund: ['Refund', '환불'],
});

function notesOn({ pickup, booking, rejectionReason, refundAmount }: Claim): string[] {
  const notes = {
    [t.address]: pickup?.address && addressLines(pickup.address).replaceAll('\n', ', '),
    [t.preferred]: pickup?.preferredDate,
    [t.booked]: booking && Object.values(booking).filter(Boolean).join(' '),
    [t.rejection]: rejectionReason,
    [t.refund]: refundAmount > 0 && money(refundAmount),
  };
  return Object.entries(notes).flatMap(([label, note]) => (note ? `${label}: ${note}` : []));
}

export function ClaimList({ pages, empty }: { pages: Pages<Claim>; empty?: string }): ReactNode {
  return (
    <EntryList pages={pages} empty={empty}>
      {(claim) => (
        <div className="row between">
          <div className="entry">
            <div className="row">
              <strong>{CLAIM_TYPES[claim.type]}</strong>
              <Status status={claim.status} />
              <OrderLink id={claim.orderId} />
              <small>
                <Time at={claim.createdAt} />
              </small>
            </div>
            <ItemList items={claim.items} />
            {claim.reason && <q className="muted prose">{claim.reason}</q>}
            {notesOn(claim).map((note) => (
              <small key={note}>{note}</small>
            ))}
          </div>
          <ClaimSteps claim={claim} />
        </div>
      )}
    </EntryList>
  );
}
