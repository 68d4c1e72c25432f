import { defineEvent } from '@openrun/database';
import { z } from 'zod';

/** Defined here, beside `Caller`, because the core modules that hold addresses do not import identity. */
export const CustomerErased = defineEvent({
  type: 'customer.erased',
  description:
    "A customer's personal details are being erased. Each module clears its own in that transaction.",
  schema: z.object({ customerId: z.string() }),
  key: ({ customerId }) => customerId,
});
