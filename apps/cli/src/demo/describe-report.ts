import { describeAudit } from '../operations/describe-audit.js';
import { table } from '../operations/print.js';
import type { DemoReport } from './play-demo.js';

export function describeReport({ ok, acts, drop, coupons, audit }: DemoReport): string[] {
  return [
    ...table([
      ['', 'Requests', 'Per second', 'p50 ms', 'p99 ms'],
      ...acts.map(({ name, rush, requests, requestsPerSecond, p50Ms, p99Ms }) => [
        name,
        requests,
        rush ? requestsPerSecond : 'paced',
        p50Ms.toFixed(1),
        p99Ms.toFixed(1),
      ]),
    ]),
    '',
    `${drop.name}: ${drop.sold} of ${drop.stock} sold, and ${drop.turnedAway} customers turned away.`,
    `Cancelled: ${drop.cancelled}, of which ${drop.resold} sold again.`,
    `Coupons: ${coupons.issued} of ${coupons.quantity} issued, among ${coupons.asked} who asked.`,
    ...describeAudit(audit),
    '',
    ok ? 'The sale was exact.' : 'THE SALE DID NOT ADD UP.',
  ];
}
