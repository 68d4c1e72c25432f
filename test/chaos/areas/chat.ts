import { setTimeout as sleep } from 'node:timers/promises';
import type { OpenArea } from '../visit.js';

export const chat: OpenArea = () => {
  const written: unknown[][] = [];
  return {
    async act(visit) {
      const { order, random } = visit;
      if (!order || !random.percent(5)) return;
      // A consumer opens the room, so it may not be there yet. Whoever still finds none goes away.
      await sleep(1000);
      const room = `/v1/chat/rooms/${order.id}`;
      if ((await visit.customer('GET', room, undefined, ['not_found'])).refusal) return;

      const asked = await visit.customer('POST', `${room}/messages`, { text: 'When will it ship?' });
      const answered = await visit.staff('POST', `${room}/messages`, { text: 'Tomorrow.' });
      for (const { body } of [asked, answered]) written.push([order.id, body.seq, body.text]);
      visit.notices.push('staff_replied');
    },

    comparisons: (orders) => [
      {
        name: 'chat rooms',
        recorded: orders.map(({ id, customerId }) => [id, customerId]),
        found: 'SELECT id, customer_id FROM chat_rooms',
      },
      {
        name: 'chat messages',
        recorded: written,
        found: 'SELECT room_id, seq, text FROM chat_messages WHERE step IS NULL',
      },
      {
        name: "orders' steps in chat",
        recorded: orders.flatMap(({ id, events }) => events.map((type) => [id, type])),
        found: 'SELECT room_id, step FROM chat_messages WHERE step IS NOT NULL',
      },
    ],
  };
};
