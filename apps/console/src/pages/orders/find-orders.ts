import { get } from '../../api/queries';
import { isRefusal } from '../../api/refusal';
import type { Answer, Params } from '../../api/types';

export type OrderFilters = NonNullable<Params<'/v1/admin/orders'>['query']>;

const PHONE = /^[+0][\d\s()-]{7,}$/;

/** What is typed may be an order's id, or a customer's id, email or phone. */
export async function findOrders(
  typed: string | undefined,
  filters: OrderFilters,
): Promise<Answer<'/v1/admin/orders'>> {
  if (!typed) return get('/v1/admin/orders', { query: filters });

  const order = await get('/v1/admin/orders/{id}', { path: { id: typed.replace(/^#/, '') } }).catch(
    unlessUnknown,
  );
  if (order) return { items: [order], nextCursor: null };
  return get('/v1/admin/orders', { query: { ...filters, customerId: await customerIdFor(typed) } });
}

export async function customerIdFor(typed: string): Promise<string> {
  const contact = typed.includes('@') ? { email: typed } : PHONE.test(typed) ? { phone: typed } : undefined;
  const found = contact && (await get('/v1/admin/customers', { query: contact }).catch(unlessUnknown));
  return found?.items[0]?.id ?? typed;
}

function unlessUnknown(error: unknown): undefined {
  if (isRefusal(error, 404) || isRefusal(error, 400)) return undefined;
  throw error;
}
