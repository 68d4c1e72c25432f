import type { ReactNode } from 'react';
import { words } from '../../language';
import type { Entries } from '../../ui/entries';
import { Field } from '../../ui/fields';

const t = words({ carrier: ['Carrier', '택배사'], trackingNumber: ['Tracking number', '운송장 번호'] });

export function ParcelFields({ numberOptional }: { numberOptional?: boolean }): ReactNode {
  return (
    <div className="pair">
      <Field name="carrier" label={t.carrier} autoComplete="on" />
      <Field name="trackingNumber" label={t.trackingNumber} optional={numberOptional} />
    </div>
  );
}

export function parcelIn(entries: Entries): { carrier: string; trackingNumber: string } {
  return { carrier: entries.text('carrier')!, trackingNumber: entries.text('trackingNumber')! };
}
