import type { ReactNode } from 'react';
import type { Schemas } from '../../api/types';
import { count } from '../../format';

export function ItemList({ items }: { items: { name: string; quantity: number }[] }): ReactNode {
  return (
    <span className="clamped">
      {items.map(({ name, quantity }) => (quantity > 1 ? `${name} × ${count(quantity)}` : name)).join(', ')}
    </span>
  );
}

export function addressLines({
  name,
  phone,
  line1,
  line2,
  city,
  region,
  postalCode,
  country,
}: NonNullable<Schemas['Order']['shippingAddress']>): string {
  const locality = [city, region, postalCode, country].filter(Boolean).join(' ');
  return [name, phone, line1, line2, locality].filter(Boolean).join('\n');
}
