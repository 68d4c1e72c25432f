import { useState, type ReactNode } from 'react';
import type { Schemas } from '../../api/types';
import { words } from '../../language';
import { statusBadge } from '../../ui/values';

const Status = statusBadge(
  words({
    onSale: ['On sale', '판매 중'],
    soldOut: ['Sold out', '품절'],
    scheduled: ['Scheduled', '판매 예정'],
    ended: ['Ended', '판매 종료'],
    archived: ['Archived', '보관됨'],
  }),
  { onSale: 'good', soldOut: 'warn', scheduled: 'info', ended: 'neutral', archived: 'neutral' },
);

export function ProductStatus({
  product: { archived, onSale, stock, saleStartsAt },
}: {
  product: Schemas['Product'];
}): ReactNode {
  const [now] = useState(Date.now);
  if (archived) return <Status status="archived" />;
  if (onSale) return <Status status={stock > 0 ? 'onSale' : 'soldOut'} />;
  return <Status status={saleStartsAt && Date.parse(saleStartsAt) > now ? 'scheduled' : 'ended'} />;
}
