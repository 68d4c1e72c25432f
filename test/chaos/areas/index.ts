import { cancelling } from './cancelling.js';
import { chat } from './chat.js';
import { coupons } from './coupons.js';
import { fulfilment } from './fulfilment.js';
import { likes } from './likes.js';
import { notices } from './notices.js';
import { paying } from './paying.js';
import { placing } from './placing.js';

/** In the order in which a visit passes through them. */
export const AREAS = [coupons, placing, paying, cancelling, fulfilment, likes, chat, notices];
