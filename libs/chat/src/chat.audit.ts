import type { Invariant } from '@openrun/database';
import { OrderPaid } from '@openrun/orders';
import { OPENING_SEQ } from './room.js';

export const chatInvariants: Invariant[] = [
  {
    name: 'chat_room_per_order',
    rule: 'Every order has its room. It cannot have two, as the room has its id.',
    whenIdle: true,
    violations: `
      SELECT o.id AS orderId FROM orders o LEFT JOIN chat_rooms r ON r.id = o.id WHERE r.id IS NULL`,
  },
  {
    name: 'chat_room_owners',
    rule: 'Every room belongs to an order, and to the customer of that order.',
    violations: `
      SELECT r.id AS roomId FROM chat_rooms r LEFT JOIN orders o ON o.id = r.id
      WHERE NOT o.customer_id <=> r.customer_id`,
  },
  {
    name: 'chat_sequences',
    rule: "A room's messages are numbered up to its last without a gap, and no read mark lies past that.",
    violations: `
      SELECT r.id AS roomId, r.last_seq AS lastSeq, m.messages, m.highest
      FROM chat_rooms r
      LEFT JOIN (SELECT room_id, COUNT(*) AS messages, MAX(seq) AS highest
                 FROM chat_messages GROUP BY room_id) m ON m.room_id = r.id
      WHERE r.last_seq <> ${OPENING_SEQ} + COALESCE(m.messages, 0) OR r.last_seq <> COALESCE(m.highest, ${OPENING_SEQ})
         OR GREATEST(r.customer_read_seq, r.staff_read_seq) > r.last_seq`,
  },
  {
    name: 'chat_payments_told_once',
    rule: "A paid order's room says so once, and an unpaid order's does not.",
    whenIdle: true,
    violations: `
      SELECT o.id AS orderId, COUNT(m.seq) AS messages
      FROM orders o LEFT JOIN chat_messages m ON m.room_id = o.id AND m.step = '${OrderPaid.type}'
      GROUP BY o.id HAVING messages <> (MAX(o.paid_at) IS NOT NULL)`,
  },
  {
    name: 'chat_inbox',
    rule: 'The inbox knows the last message that a person wrote in each room, and awaits no answer to staff.',
    violations: `
      SELECT w.room_id AS roomId, w.seq AS lastWrittenSeq, c.last_written_seq AS inInbox
      FROM (SELECT room_id, MAX(seq) AS seq, MAX(IF(sender = 'staff', seq, 0)) AS answered
            FROM chat_messages WHERE text IS NOT NULL GROUP BY room_id) w
      LEFT JOIN chat_conversations c ON c.id = w.room_id
      WHERE NOT c.last_written_seq <=> w.seq OR (w.answered = w.seq AND c.awaiting_since IS NOT NULL)`,
  },
];
