import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api } from '../../api/client';
import type { Schemas } from '../../api/types';
import { toWallClock } from '../../clock';
import { count } from '../../format';
import { words } from '../../language';
import { terms } from '../../terms';
import { Action } from '../../ui/action';
import type { Entries } from '../../ui/entries';
import { Field, MoneyField, TimeField } from '../../ui/fields';
import { NotifyBuyers } from '../notices/notify-buyers';

type Product = Schemas['Product'];
type Details = Pick<Product, 'sku' | 'name' | 'price' | 'maxPerCustomer' | 'saleStartsAt' | 'saleEndsAt'>;

export const productTerms = words({
  limit: ['Limit per customer', '1인당 구매 한도'],
  starts: ['Sale starts', '판매 시작'],
  ends: ['Sale ends', '판매 종료'],
});

const t = words({
  add: ['Add product', '상품 등록'],
  added: ['Product added', '상품을 등록했습니다'],
  edit: ['Edit product', '상품 수정'],
  saved: ['Product saved', '상품을 저장했습니다'],
  adjust: ['Adjust stock', '재고 조정'],
  adjusted: ['Stock adjusted', '재고를 조정했습니다'],
  inStock: [(units: string) => `${units} in stock now.`, (units) => `현재 재고는 ${units}개입니다.`],
  delta: ['Units to add', '추가할 수량'],
  deltaHint: ['A negative number takes units away.', '음수를 입력하면 재고가 줄어듭니다.'],
  archive: ['Archive', '보관'],
  archiving: [
    'Customers will no longer see or order it. Its orders stay as they are.',
    '고객이 더 이상 보거나 주문할 수 없습니다. 기존 주문은 그대로 유지됩니다.',
  ],
  restore: ['Restore', '보관 해제'],
  restoring: ['Customers will see it again.', '고객에게 다시 표시됩니다.'],
});

export function AddProduct(): ReactNode {
  return (
    <Action
      label={t.add}
      icon={Plus}
      tone="primary"
      done={t.added}
      run={(entries) =>
        api.POST('/v1/admin/products', { body: { ...detailsIn(entries), stock: entries.number('stock')! } })
      }
    >
      <DetailFields />
      <Field name="stock" label={terms.stock} type="number" min={0} />
    </Action>
  );
}

export function ProductActions({ product }: { product: Product }): ReactNode {
  const path = { id: product.id };
  const { archived } = product;
  return (
    <>
      <Action
        label={archived ? t.restore : t.archive}
        tone={archived ? undefined : 'danger'}
        explanation={archived ? t.restoring : t.archiving}
        run={() => api.PATCH('/v1/admin/products/{id}', { params: { path }, body: { archived: !archived } })}
      />
      <NotifyBuyers productId={product.id} />
      <EditProduct product={product} />
      <Action
        label={t.adjust}
        tone="primary"
        explanation={t.inStock(count(product.stock))}
        done={t.adjusted}
        run={(entries, header) =>
          api.POST('/v1/admin/products/{id}/stock-adjustments', {
            params: { path, header },
            body: { delta: entries.number('delta')!, reason: entries.text('reason')! },
          })
        }
      >
        <Field name="delta" label={t.delta} hint={t.deltaHint} type="number" />
        <Field name="reason" label={terms.reason} />
      </Action>
    </>
  );
}

/** Sends only what was changed in the dialog, so that it does not undo what a colleague has saved meanwhile. */
function EditProduct({ product }: { product: Product }): ReactNode {
  const [shown, setShown] = useState(product);
  return (
    <Action
      label={terms.edit}
      title={t.edit}
      confirm={terms.save}
      done={t.saved}
      onOpen={() => setShown(product)}
      run={(entries) =>
        api.PATCH('/v1/admin/products/{id}', {
          params: { path: { id: shown.id } },
          body: changesIn(entries, shown),
        })
      }
    >
      <DetailFields product={shown} />
    </Action>
  );
}

function DetailFields({ product }: { product?: Product }): ReactNode {
  return (
    <>
      <Field name="name" label={terms.name} defaultValue={product?.name} />
      <div className="pair">
        <Field name="sku" label="SKU" defaultValue={product?.sku} />
        <MoneyField name="price" label={terms.price} amount={product?.price} />
        <TimeField name="saleStartsAt" label={productTerms.starts} at={product?.saleStartsAt} />
        <TimeField name="saleEndsAt" label={productTerms.ends} at={product?.saleEndsAt} />
      </div>
      <Field
        name="maxPerCustomer"
        label={productTerms.limit}
        type="number"
        min={1}
        optional
        defaultValue={product?.maxPerCustomer ?? undefined}
      />
    </>
  );
}

function changesIn(entries: Entries, before: Product): Partial<Details> {
  const changes: Partial<Details> = detailsIn(entries, before);
  for (const name of Object.keys(changes) as (keyof Details)[])
    if (changes[name] === before[name]) delete changes[name];
  return changes;
}

function detailsIn(entries: Entries, before?: Product): Details {
  // The field shows no seconds, so a time that was not touched keeps its own.
  const time = (name: 'saleStartsAt' | 'saleEndsAt'): string | null =>
    before?.[name] && toWallClock(before[name]) === entries.text(name)
      ? before[name]
      : (entries.time(name) ?? null);
  return {
    sku: entries.text('sku')!,
    name: entries.text('name')!,
    price: entries.money('price')!,
    maxPerCustomer: entries.number('maxPerCustomer') ?? null,
    saleStartsAt: time('saleStartsAt'),
    saleEndsAt: time('saleEndsAt'),
  };
}
