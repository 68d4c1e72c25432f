import { AccessSettings } from './access.settings.js';

const JWT_SECRET = '5f1c9e07b3a84d26a0c4e8f2719bd653';
const jwks = { JWKS_URL: 'https://login.example/keys', JWKS_ISSUER: 'login', JWKS_AUDIENCE: 'openrun' };

test.each([
  ['JWT_SECRET is not set', {}],
  ['JWT_SECRET: is too easy to guess', { JWT_SECRET: 'secret' }],
  ['JWT_SECRET: is too easy to guess', { JWT_SECRET: 'changeme'.repeat(8) }],
  ['JWKS_AUDIENCE: set', { JWT_SECRET, ...jwks, JWKS_AUDIENCE: '' }],
  ['JWKS_ISSUER: set', { JWT_SECRET, ...jwks, JWKS_ISSUER: '' }],
  ['JWKS_URL: must be an https', { JWT_SECRET, ...jwks, JWKS_URL: 'http://login.example/keys' }],
])('refuses to start with "%s"', (message, environment) => {
  expect(() => new AccessSettings(environment)).toThrow(message);
});
