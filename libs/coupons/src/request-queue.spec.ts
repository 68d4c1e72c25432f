import fc from 'fast-check';
import { RequestQueue } from './request-queue.js';

const NOON = new Date('2027-03-01T12:00:00Z');
const unlimited = { opensAt: null, closesAt: null, expiresAt: null, closedAt: null };
const campaign = (id, fields = {}) => ({ id, quantity: 3, accepted: 0, decided: 0, ...unlimited, ...fields });

test('however requests fall into groups, each customer holds one ticket, in order of first asking', () => {
  const command = fc.record({
    campaignId: fc.constantFrom('a', 'b'),
    customerId: fc.constantFrom('kim', 'Kim', 'kim ', 'lee', 'park', '김'),
  });
  fc.assert(
    fc.property(fc.array(fc.array(command)), (groups) => {
      const campaigns = new Map(['a', 'b'].map((id) => [id, campaign(id)]));
      const stored = [];
      for (const group of groups) {
        const queue = new RequestQueue(campaigns, stored, NOON);
        const answers = group.map((asking) => queue.join(asking));
        stored.push(...queue.added);
        const answered = answers.map(({ id }) => stored.find((request) => request.id === id));
        expect(answered).toMatchObject(group);
      }

      for (const { id, accepted } of campaigns.values()) {
        const within = (items) => items.filter(({ campaignId }) => campaignId === id);
        const customers = [...new Set(within(groups.flat()).map(({ customerId }) => customerId))];
        expect(within(stored)).toMatchObject(
          customers.map((customerId, n) => ({ customerId, ticket: n + 1 })),
        );
        expect(accepted).toBe(customers.length);
      }
    }),
    { seed: 20_000 },
  );
});

test.each([
  ['opensAt', 'campaign_not_open', undefined],
  ['closesAt', undefined, 'campaign_closed'],
  ['expiresAt', undefined, 'campaign_closed'],
])('%s takes effect at its very millisecond', (field, before, at) => {
  const refusalAt = (ms) =>
    new RequestQueue(new Map([['a', campaign('a', { [field]: NOON })]]), [], new Date(ms)).answer({
      campaignId: 'a',
      customerId: 'kim',
    })?.code;
  expect([refusalAt(+NOON - 1), refusalAt(+NOON)]).toEqual([before, at]);
});
