import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api, type Idempotency } from '../../api/client';
import { words } from '../../language';
import { terms } from '../../terms';
import { Action } from '../../ui/action';
import type { Entries } from '../../ui/entries';
import { Field, MoneyField, TimeField } from '../../ui/fields';
import { Segments } from '../../ui/filters';

const t = words({
  add: ['New campaign', '캠페인 만들기'],
  create: ['Create', '만들기'],
  created: ['Campaign created', '캠페인을 만들었습니다'],
  explanation: [
    'First come, first served, one for each customer. Without an opening time, it opens now.',
    '1인 1매, 선착순으로 발급합니다. 시작 시각을 비우면 바로 시작합니다.',
  ],
  discount: ['Discount', '할인'],
  percent: ['Discount (%)', '할인율 (%)'],
  most: ['At most', '최대 할인'],
  minSubtotal: ['Minimum order', '최소 주문 금액'],
  opens: ['Opens', '발급 시작'],
  closes: ['Closes', '발급 마감'],
  expires: ['Coupons expire', '쿠폰 만료'],
});

const DISCOUNTS = words({ fixed: ['Amount off', '정액 할인'], percent: ['Percent off', '정률 할인'] });

function create(entries: Entries, header: Idempotency): Promise<unknown> {
  const percent = entries.number('discount.percent');
  return api.POST('/v1/admin/coupon-campaigns', {
    params: { header },
    body: {
      name: entries.text('name')!,
      quantity: entries.number('quantity')!,
      discount:
        percent === undefined
          ? { type: 'fixed', amount: entries.money('discount.amount')! }
          : { type: 'percent', percent, maxAmount: entries.money('discount.maxAmount') },
      minSubtotal: entries.money('minSubtotal'),
      opensAt: entries.time('opensAt'),
      closesAt: entries.time('closesAt'),
      expiresAt: entries.time('expiresAt'),
    },
  });
}

export function AddCampaign(): ReactNode {
  const [type, setType] = useState<keyof typeof DISCOUNTS>('fixed');
  return (
    <Action
      label={t.add}
      icon={Plus}
      tone="primary"
      confirm={t.create}
      explanation={t.explanation}
      done={t.created}
      run={create}
    >
      <div className="pair">
        <Field name="name" label={terms.name} />
        <Field name="quantity" label={terms.quantity} type="number" min={1} />
      </div>
      <div>
        <Segments label={terms.type} choice={{ options: DISCOUNTS, value: type, set: setType }} />
      </div>
      {type === 'fixed' ? (
        <MoneyField name="discount.amount" label={t.discount} />
      ) : (
        <div className="pair">
          <Field name="discount.percent" label={t.percent} type="number" min={1} max={100} />
          <MoneyField name="discount.maxAmount" label={t.most} optional />
        </div>
      )}
      <div className="pair">
        <TimeField name="opensAt" label={t.opens} />
        <TimeField name="closesAt" label={t.closes} />
        <MoneyField name="minSubtotal" label={t.minSubtotal} optional />
        <TimeField name="expiresAt" label={t.expires} />
      </div>
    </Action>
  );
}
