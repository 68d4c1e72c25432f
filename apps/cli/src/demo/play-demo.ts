import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AuditReport, PipelineSummary } from '@openrun/operations';
import type { ShopAddress } from './find-local-shop.js';
import { FlashSale, type SaleOutcome, type SaleSize } from './flash-sale.js';
import { ShopClient, type Person } from './shop-client.js';
import { Shopper } from './shopper.js';
import { Stage, type ActFigures } from './stage.js';
import { stockShop } from './stock-shop.js';

const SETTLING_MS = 60_000;

export interface DemoReport extends SaleOutcome {
  /** Whether exactly what was offered went out, and the audit found no violation. */
  ok: boolean;
  customers: number;
  acts: ActFigures[];
  audit: AuditReport;
}

export async function playDemo(shop: ShopAddress, { customers, seconds }: SaleSize): Promise<DemoReport> {
  const run = randomBytes(3).toString('hex');
  const client = new ShopClient(shop);
  try {
    const staff = client.as('demo-staff', 'staff');
    const offer = await stockShop(staff, run, customers);
    const { drop, campaign } = offer;
    console.error(
      `${customers} customers are coming for ${drop.stock} pairs of the ${drop.name}, and ${campaign.quantity} coupons.\n` +
        `Watch at ${shop.url}/console\n`,
    );

    const stage = new Stage(client);
    const crowd = Array.from({ length: customers }, (_, n) => new Shopper(client.as(`demo-${run}-${n + 1}`)));
    const outcome = await new FlashSale(stage, staff, crowd, offer, seconds).play();
    console.error('Auditing\n');
    const audit = await auditOnceSettled(staff);
    return { ok: isExact(outcome) && audit.ok, customers, ...outcome, acts: stage.acts, audit };
  } finally {
    await client.close();
  }
}

function isExact({ drop, coupons }: SaleOutcome): boolean {
  return drop.sold === drop.stock && drop.resold === drop.cancelled && coupons.issued === coupons.quantity;
}

/** Some invariants can be checked only while no event is on its way. On a shop that stays busy they are skipped. */
async function auditOnceSettled(staff: Person): Promise<AuditReport> {
  for (const deadline = Date.now() + SETTLING_MS; ; await sleep(250)) {
    const overdue = Date.now() > deadline;
    const { outboxPending, consumerLag, jobsPending } =
      await staff.get<PipelineSummary>('/v1/admin/pipeline');
    if (outboxPending + consumerLag + jobsPending > 0 && !overdue) continue;
    const audit = await staff.get<AuditReport>('/v1/admin/audit');
    if (audit.skipped.length === 0 || overdue) return audit;
  }
}
