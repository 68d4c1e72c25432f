import { ShopSettings } from '@openrun/settings';
import { PaymentSettings } from '../payments.settings.js';
import { connectGateways } from './connect-gateways.js';

const TOSS = { PAYMENT_GATEWAY: 'toss', TOSS_SECRET_KEY: 'test_gsk_a', TOSS_CLIENT_KEY: 'test_gck_a' };
const STRIPE = {
  PAYMENT_GATEWAY: 'stripe',
  STRIPE_SECRET_KEY: 'sk_test_a',
  STRIPE_PUBLISHABLE_KEY: 'pk_test_a',
  STRIPE_WEBHOOK_SECRET: 'whsec_a',
};

const connect = async (environment) =>
  connectGateways(new PaymentSettings(environment), new ShopSettings(environment), undefined!);

test.each([
  ['no gateway', {}, 'PAYMENT_GATEWAY is not set'],
  ['a gateway without keys', { PAYMENT_GATEWAY: 'toss' }, 'TOSS_SECRET_KEY: is not set'],
  [
    "half of a former gateway's keys",
    { ...TOSS, STRIPE_SECRET_KEY: 'sk_a' },
    'STRIPE_WEBHOOK_SECRET: is not set',
  ],
  ["a secret as Toss's client key", { ...TOSS, TOSS_CLIENT_KEY: 'test_gsk_a' }, 'TOSS_CLIENT_KEY: must look'],
  [
    "a secret as Stripe's public key",
    { ...STRIPE, STRIPE_PUBLISHABLE_KEY: 'sk_a' },
    'PUBLISHABLE_KEY: must look',
  ],
  ['an unencrypted address', { ...TOSS, TOSS_API_URL: 'http://toss.invalid' }, 'TOSS_API_URL: must be https'],
  ['dollars on Toss', { ...TOSS, CURRENCY: 'USD' }, 'CURRENCY: must be KRW'],
  ['dinars on Stripe', { ...STRIPE, CURRENCY: 'KWD' }, 'CURRENCY: amounts in KWD'],
])('a shop with %s does not start', (_, environment, message) =>
  expect(connect(environment)).rejects.toThrow(message),
);
