import { SolapiSettings } from './solapi.settings.js';

const complete = {
  SOLAPI_API_KEY: 'NCSKEY',
  SOLAPI_API_SECRET: 'secret',
  SOLAPI_PF_ID: 'KA01PF1',
  SOLAPI_TEMPLATES: 'order_paid.ko=KA01TP1, order_paid.en=KA01TP2',
  SOLAPI_SENDER: '1588-1234',
};

it.each([
  [{ SOLAPI_PF_ID: '' }, /SOLAPI_PF_ID: is not set/],
  [{ SOLAPI_TEMPLATES: 'order_payed.ko=KA01TP1' }, /SOLAPI_TEMPLATES: .* one of order_paid,/],
  [{ SOLAPI_SENDER: '' }, /SOLAPI_SENDER: is needed for the SMS fallback/],
  [{ SOLAPI_API_URL: 'http://solapi.example' }, /SOLAPI_API_URL: must be an https/],
])('refuses %j, and says why', (change, message) => {
  expect(() => new SolapiSettings({ ...complete, ...change })).toThrow(message);
});

it('needs no sender without the SMS fallback', () => {
  const settings = new SolapiSettings({ ...complete, SOLAPI_SENDER: '', SOLAPI_SMS_FALLBACK: 'false' });
  expect(settings.SOLAPI_TEMPLATES).toEqual([
    ['order_paid.ko', 'KA01TP1'],
    ['order_paid.en', 'KA01TP2'],
  ]);
});
