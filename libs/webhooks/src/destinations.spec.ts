import { Destinations } from './destinations.js';

// These checks are pure: nothing here resolves a name or opens a connection.
const byDefault = new Destinations([]);
const objection = (url: string, destinations = byDefault) => destinations.objectionTo(new URL(url));

test.each(
  [
    ['127.0.0.1', '127.1', '2130706433', '0x7f.1', '0177.0.0.1', '0', '[::1]', '[::]'],
    ['10.0.0.1', '172.16.0.1', '172.31.255.255', '192.168.0.1', '100.64.0.1', '[fd00::1]', '[fec0::1]'],
    ['169.254.0.1', '[fe80::1]', '224.0.0.1', '255.255.255.255', '198.18.0.1', '[ff02::1]'],
    ['[::ffff:10.0.0.1]', '[::10.0.0.1]', '[::a00:1]', '[64:ff9b::10.0.0.1]', '[2002:a00:1::]', '[2001::1]'],
  ].flat(),
)('%s is not public', (host) => {
  expect(objection(`https://${host}/`)).toContain('must lead to a public address');
});

test.each(['11.0.0.1', '172.32.0.1', '[2a00::1]', '[::ffff:11.0.0.1]', 'warehouse.example'])(
  '%s may be given with https, and not with http',
  (host) => {
    expect(objection(`https://${host}/`)).toBeUndefined();
    expect(objection(`http://${host}/`)).toContain('must use https');
  },
);

test('an allowed network opens itself, to http too, and nothing else', () => {
  const destinations = new Destinations(['10.1.0.0/16', 'fd00:1::/32']);
  for (const address of ['10.1.2.3', '::ffff:10.1.2.3', 'fd00:1::5'])
    expect(destinations.permits('http:', address)).toBe(true);
  for (const address of ['10.2.0.1', '127.0.0.1', 'fd00:2::5', 'fe80::1%eth0'])
    expect(destinations.permits('https:', address)).toBe(false);
  expect(destinations.permits('http:', '11.0.0.1')).toBe(false);
  expect(objection('http://warehouse.internal/', destinations)).toBeUndefined();
});
