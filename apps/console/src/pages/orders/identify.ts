import { get } from '../../api/queries';
import { isRefusal, Refusal } from '../../api/refusal';
import type { Answer, Schemas } from '../../api/types';

const ORDER_ID = /^[\da-f-]{36}$/;
const PHONE = /^[+0][\d\s()-]{7,}$/;

/** What staff type in a search may be an order's id, or a customer's id, email or phone. */
export async function identify(typed?: string): Promise<{ order?: Schemas['Order']; customerId?: string }> {
  if (!typed) return {};
  const contact = typed.includes('@') ? { email: typed } : PHONE.test(typed) ? { phone: typed } : undefined;
  if (contact) {
    const customers = await get('/v1/admin/customers', { query: contact }).catch(unlessUnknown);
    if (customers && customers.items.length > 1) throw ambiguous(customers);
    return { customerId: customers?.items[0]?.id ?? typed };
  }
  const id = typed.replace(/^#/, '').toLowerCase();
  const order =
    ORDER_ID.test(id) && (await get('/v1/admin/orders/{id}', { path: { id } }).catch(unlessUnknown));
  return order ? { order } : { customerId: typed };
}

/** A family may share a phone, and one member's orders must not pass for all of theirs. */
function ambiguous({ items, nextCursor }: Answer<'/v1/admin/customers'>): Refusal {
  const matches = items.map(({ id, name }) => (name ? `${id} (${name})` : id));
  const detail = matches.join(', ') + (nextCursor ? ', …' : '');
  return new Refusal({ status: 409, code: 'ambiguous_contact', detail });
}

function unlessUnknown(error: unknown): undefined {
  if (isRefusal(error, 404) || isRefusal(error, 400)) return undefined;
  throw error;
}
