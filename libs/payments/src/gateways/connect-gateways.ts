import type { PaymentSettings } from '../payments.settings.js';
import type { Gateway } from './gateway.js';
import { Gateways } from './gateways.js';
import { SandboxGateway } from './sandbox/sandbox-gateway.js';
import type { SandboxLedger } from './sandbox/sandbox-ledger.js';

export function connectGateways(settings: PaymentSettings, ledger: SandboxLedger): Gateways {
  const gateways: Gateway[] = [new SandboxGateway(ledger, settings.SANDBOX_LATENCY_MS)];
  return new Gateways(settings.PAYMENT_GATEWAY, gateways, settings.timeoutMs);
}
