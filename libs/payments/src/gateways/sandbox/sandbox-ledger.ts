import { Injectable } from '@nestjs/common';
import { Database, Transactions, type Transaction } from '@openrun/database';
import type { Traced } from '@openrun/telemetry';
import { SandboxCharge, SandboxRefund } from './sandbox.entities.js';

/** The sandbox's own books. As at a real gateway, they commit apart from the shop's and outlive its crashes. */
@Injectable()
export class SandboxLedger {
  private readonly charges = this.transactions.group('sandbox charges', chargeAll);
  private readonly refunds = this.transactions.group('sandbox refunds', refundAll);

  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
  ) {}

  /** The first entry for a key stands. Resolves to that entry. */
  charge(charge: SandboxCharge): Promise<SandboxCharge> {
    return this.charges.submit(charge);
  }

  /** Resolves to false if the charge has less than this left. */
  refund(refund: SandboxRefund): Promise<boolean> {
    return this.refunds.submit(refund);
  }

  async hasRefund(id: string): Promise<boolean> {
    return (await this.database.find(SandboxRefund, [id])).length > 0;
  }
}

async function chargeAll(tx: Transaction, charges: (SandboxCharge & Traced)[]): Promise<SandboxCharge[]> {
  const stored = await tx.find(
    SandboxCharge,
    charges.map(({ id }) => id),
  );
  const entries = new Map(stored.map((charge) => [charge.id, charge]));
  await tx.insert(
    SandboxCharge,
    charges.filter((charge) => !entries.has(charge.id) && entries.set(charge.id, charge)),
  );
  return charges.map(({ id }) => entries.get(id)!);
}

async function refundAll(tx: Transaction, refunds: (SandboxRefund & Traced)[]): Promise<boolean[]> {
  const [charges, stored] = await Promise.all([
    tx.lock(
      SandboxCharge,
      refunds.map(({ chargeId }) => chargeId),
    ),
    tx.find(
      SandboxRefund,
      refunds.map(({ id }) => id),
    ),
  ]);
  const made = new Set(stored.map(({ id }) => id));
  const fresh: SandboxRefund[] = [];
  for (const refund of refunds) {
    const charge = charges.get(refund.chargeId);
    if (made.has(refund.id) || !charge || charge.refunded + refund.amount > charge.amount) continue;
    charge.refunded += refund.amount;
    made.add(refund.id);
    fresh.push(refund);
  }
  await tx.insert(SandboxRefund, fresh);
  await tx.upsert(SandboxCharge, [...charges.values()], ['refunded']);
  return refunds.map(({ id }) => made.has(id));
}
