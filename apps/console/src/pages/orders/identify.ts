import { get } from '../../api/queries';
import { isRefusal } from '../../api/refusal';
import type { Schemas } from '../../api/types';

const ORDER_ID = /^[\da-f-]{36}$/;
const PHONE = /^[+0][\d\s()-]{7,}$/;

/** What staff type in a search may be an order's id, or a customer's id, email or phone. */
export async function identify(typed?: string): Promise<{ order?: Schemas['Order']; customerId?: string }> {
  if (!typed) return {};
  const contact = typed.includes('@') ? { email: typed } : PHONE.test(typed) ? { phone: typed } : undefined;
  if (contact) {
    const customers = await get('/v1/admin/customers', { query: contact }).catch(unlessUnknown);
    return { customerId: customers?.items[0]?.id ?? typed };
  }
  const id = typed.replace(/^#/, '').toLowerCase();
  const order =
    ORDER_ID.test(id) && (await get('/v1/admin/orders/{id}', { path: { id } }).catch(unlessUnknown));
  return order ? { order } : { customerId: typed };
}

function unlessUnknown(error: unknown): undefined {
  if (isRefusal(error, 404) || isRefusal(error, 400)) return undefined;
  throw error;
}
