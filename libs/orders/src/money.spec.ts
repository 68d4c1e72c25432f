import fc from 'fast-check';
import { allocateDiscount, amountDue, keptValue } from './money.js';
import type { OrderWithLines } from './order.entities.js';
import { cancelUnits, deliverUnits, markPaid, returnUnits, shipUnits } from './order-rules.js';

const SEEDED = { seed: 20270102, numRuns: 500 };
const now = new Date();
const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

function paidOrder(lines: { unitPrice: number; quantity: number }[], discount: number, shippingFee = 0) {
  const amounts = lines.map(({ unitPrice, quantity }) => unitPrice * quantity);
  const shares = allocateDiscount(discount, amounts);
  const counts = { cancelledQuantity: 0, shippedQuantity: 0, deliveredQuantity: 0, returnedQuantity: 0 };
  const order = {
    status: 'pending_payment',
    shippingFee,
    total: sum(amounts) - discount + shippingFee,
    paidAt: null,
    lines: lines.map((line, index) => ({
      ...line,
      ...counts,
      productId: `p${index}`,
      discount: shares[index],
    })),
  } as OrderWithLines;
  markPaid(order, { id: 'payment', amount: order.total }, now);
  return order;
}

const price = fc.oneof(fc.integer({ min: 0, max: 50 }), fc.integer({ min: 0, max: 10_000_000_000 }));
const orders = fc
  .tuple(
    fc.array(
      fc.record({ unitPrice: price, quantity: fc.oneof(fc.integer({ min: 1, max: 7 }), fc.constant(5000)) }),
      { minLength: 1, maxLength: 6 },
    ),
    fc.double({ min: 0, max: 1, noNaN: true }),
    fc.constantFrom(0, 3000),
  )
  .map(
    ([lines, fraction, fee]) =>
      () =>
        paidOrder(lines, Math.floor(sum(lines.map((l) => l.unitPrice * l.quantity)) * fraction), fee),
  );
const picks = fc.record({ line: fc.nat(5), quantity: fc.integer({ min: 1, max: 4 }) });

describe('sharing out a discount', () => {
  it('adds up exactly, and gives each line its due to within one minor unit', () => {
    fc.assert(
      fc.property(orders, (make) => {
        const { lines, total, shippingFee } = make();
        const subtotal = sum(lines.map((line) => line.unitPrice * line.quantity));
        const discount = subtotal + shippingFee - total;
        expect(sum(lines.map((line) => line.discount))).toBe(discount);
        for (const line of lines) {
          const amount = line.unitPrice * line.quantity;
          expect(line.discount).toBeGreaterThanOrEqual(0);
          expect(line.discount).toBeLessThanOrEqual(amount);
          const error = BigInt(line.discount) * BigInt(subtotal) - BigInt(discount) * BigInt(amount);
          expect(error < 0n ? -error : error).toBeLessThanOrEqual(BigInt(subtotal));
        }
      }),
      SEEDED,
    );
  });

  it('refunds 12,000 for a line of 15,000 beside one of 6,000 with 4,200 off', () => {
    const order = paidOrder(
      [
        { unitPrice: 15_000, quantity: 1 },
        { unitPrice: 6000, quantity: 1 },
      ],
      4200,
    );
    cancelUnits(order, [{ productId: 'p0', quantity: 1 }], now);
    expect(order.total - amountDue(order)).toBe(12_000);
    expect(keptValue(order.lines[1]!)).toBe(4800);
  });
});

describe('refunds', () => {
  it('add up to exactly what was paid over any sequence of partial cancels', () => {
    fc.assert(
      fc.property(orders, fc.array(picks, { maxLength: 20 }), (make, steps) => {
        const order = make();
        const refunds = [
          ...steps.map(({ line, quantity }) => [{ productId: `p${line}`, quantity }]),
          undefined,
        ].map((units) => {
          const before = amountDue(order);
          cancelUnits(order, units, now);
          return before - amountDue(order);
        });
        expect(Math.min(...refunds)).toBeGreaterThanOrEqual(0);
        expect(sum(refunds)).toBe(order.total);
        expect(order.status).toBe('cancelled');
      }),
      SEEDED,
    );
  });

  it('leave only the shipping fee once every unit is cancelled or returned, and a refused step changes nothing', () => {
    const rules = [cancelUnits, shipUnits, deliverUnits, returnUnits];
    fc.assert(
      fc.property(
        orders,
        fc.array(fc.tuple(fc.constantFrom(...rules), picks), { maxLength: 30 }),
        (make, steps) => {
          const order = make();
          for (const [rule, { line, quantity }] of steps) {
            const before = JSON.stringify(order);
            const refused = rule(order, [{ productId: `p${line}`, quantity }], now) instanceof Error;
            expect(JSON.stringify(order) === before).toBe(refused);
          }
          for (const rule of [cancelUnits, deliverUnits, returnUnits]) rule(order, undefined, now);
          expect(amountDue(order)).toBe(
            order.lines.some((line) => line.shippedQuantity > 0) ? order.shippingFee : 0,
          );
        },
      ),
      SEEDED,
    );
  });
});
