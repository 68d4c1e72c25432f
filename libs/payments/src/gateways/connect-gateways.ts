import { SettingsError, type ShopSettings } from '@openrun/settings';
import type { PaymentSettings } from '../payments.settings.js';
import type { Gateway } from './gateway.js';
import { Gateways } from './gateways.js';
import { SandboxGateway } from './sandbox/sandbox-gateway.js';
import type { SandboxLedger } from './sandbox/sandbox-ledger.js';
import { stripeUnitsPerMinorUnit } from './stripe/stripe-units.js';
import { TossApi } from './toss/toss-api.js';
import { TossGateway } from './toss/toss-gateway.js';

/** The settings have already checked that a gateway has all of its keys or none. */
export async function connectGateways(
  settings: PaymentSettings,
  { CURRENCY }: ShopSettings,
  ledger: SandboxLedger,
): Promise<Gateways> {
  const { PAYMENT_GATEWAY, timeoutMs } = settings;
  if (PAYMENT_GATEWAY === 'toss' && CURRENCY !== 'KRW')
    throw new SettingsError(['CURRENCY: must be KRW when PAYMENT_GATEWAY is toss']);
  if (PAYMENT_GATEWAY === 'stripe' && !stripeUnitsPerMinorUnit(CURRENCY))
    throw new SettingsError([`CURRENCY: amounts in ${CURRENCY} cannot be given to Stripe exactly`]);

  const gateways: Gateway[] = [new SandboxGateway(ledger, settings.SANDBOX_LATENCY_MS)];
  if (settings.TOSS_SECRET_KEY) {
    const api = new TossApi(settings.TOSS_API_URL, settings.TOSS_SECRET_KEY);
    gateways.push(new TossGateway(api, settings.TOSS_CLIENT_KEY!));
  }
  if (settings.STRIPE_SECRET_KEY) {
    // The SDK is large, so only a shop that uses it loads it.
    const { StripeGateway } = await import('./stripe/stripe-gateway.js');
    gateways.push(
      new StripeGateway({
        apiUrl: settings.STRIPE_API_URL,
        secretKey: settings.STRIPE_SECRET_KEY,
        publishableKey: settings.STRIPE_PUBLISHABLE_KEY!,
        webhookSecret: settings.STRIPE_WEBHOOK_SECRET!,
        timeoutMs,
      }),
    );
  }
  return new Gateways(PAYMENT_GATEWAY, gateways, timeoutMs);
}
