import { createSocket } from 'node:dgram';
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { Destinations } from './destinations.js';

// Nothing here connects to an address that it judges, and names are asked only of the spec's own DNS server.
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

describe('a name', () => {
  const dns = createSocket('udp4');
  const resolver = new Resolver({ timeout: 500, tries: 2 });
  const lookUp = (name: string, networks = ['127.0.0.0/8']) =>
    promisify(new Destinations(networks, resolver).lookupFor('https:'))(name, { all: true });

  /** Gives every name the one address 127.0.0.2, and never answers for a name with "dead" in it. */
  beforeAll(async () => {
    dns.on('message', (query, { port, address }) => {
      if (query.includes('dead')) return;
      const question = query.subarray(12, query.indexOf(0, 12) + 5);
      const record = question.at(-3) === 1 ? 'c00c000100010000000000047f000002' : '';
      const header = Buffer.from(`${query.toString('hex', 0, 2)}81800001000${record ? 1 : 0}00000000`, 'hex');
      dns.send([header, question, Buffer.from(record, 'hex')], port, address);
    });
    await once(dns.bind(0, '127.0.0.1'), 'listening');
    resolver.setServers([`127.0.0.1:${dns.address().port}`]);
  });

  afterAll(() => void dns.close());

  test('is judged by the addresses that DNS gives', async () => {
    expect(await lookUp('warehouse.test')).toEqual([{ address: '127.0.0.2', family: 4 }]);
    await expect(lookUp('warehouse.test', [])).rejects.toThrow('must lead to a public address');
  });

  test('needs no DNS if it is localhost', async () => {
    expect(await lookUp('localhost')).toEqual([{ address: '127.0.0.1', family: 4 }]);
    await expect(lookUp('localhost', [])).rejects.toThrow('must lead to a public address');
  });

  test('times out if its DNS is dead, while others resolve', async () => {
    const dead = Array.from({ length: 8 }, () => lookUp('dead.test').catch(({ code }) => code));
    expect(await lookUp('warehouse.test')).toHaveLength(1);
    expect(new Set(await Promise.all(dead))).toEqual(new Set(['ETIMEOUT']));
  });
});
