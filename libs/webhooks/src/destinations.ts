import type { LookupAddress } from 'node:dns';
import { Resolver } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';

/** All of IPv6 that has been given out for use on the internet. */
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

const HOW_TO_ALLOW = 'list its network in WEBHOOK_ALLOWED_NETWORKS';

/** Where a webhook may go: to a public address over https, or into a network that the operator has allowed. */
export class Destinations {
  private readonly allowed: ReturnType<typeof ipaddr.parseCIDR>[];

  constructor(
    allowedNetworks: string[],
    private readonly resolver = new Resolver({ timeout: 1500, tries: 2 }),
  ) {
    this.allowed = allowedNetworks.map((network) => ipaddr.parseCIDR(network));
  }

  permits(protocol: string, address: string): boolean {
    // An IPv4 address that is written as IPv6 is judged as IPv4.
    const ip = ipaddr.process(address);
    const within = (network: typeof GLOBAL_IPV6): boolean =>
      ip.kind() === network[0].kind() && ip.match(network);
    const isPublic = ip.range() === 'unicast' && (ip.kind() === 'ipv4' || within(GLOBAL_IPV6));
    return (isPublic && protocol === 'https:') || this.allowed.some(within);
  }

  /** What rules the URL out without asking DNS, if anything. A name is judged by `lookupFor`, as it is connected to. */
  objectionTo({ protocol, hostname, username, password }: URL): string | undefined {
    if (username || password) return 'must not hold a user name or password';
    const host = hostname.replace(/^\[|\]$/g, '');
    if (isIP(host)) return this.permits(protocol, host) ? undefined : requirement(protocol);
    return protocol === 'http:' && this.allowed.length === 0 ? requirement(protocol) : undefined;
  }

  /** A socket connects to what this returns, so a name cannot resolve one way for the check and another for use. */
  lookupFor(protocol: string): LookupFunction {
    return (hostname, options, answer) =>
      void this.addressesOf(hostname).then(
        (found) => {
          const permitted = found.filter(({ address }) => this.permits(protocol, address));
          const [first] = permitted;
          if (!first) answer(new Error(`The URL ${requirement(protocol)}.`), []);
          else if (options.all) answer(null, permitted);
          else answer(null, first.address, first.family);
        },
        (error: Error) => answer(error, []),
      );
  }

  /** Not `dns.lookup`: it waits in a small pool of threads, where a dead name would hold up MySQL's and the gateways'. */
  private async addressesOf(hostname: string): Promise<LookupAddress[]> {
    const addresses = hostname === 'localhost' ? ['127.0.0.1', '::1'] : await this.askDns(hostname);
    return addresses.map((address) => ({ address, family: isIP(address) }));
  }

  private async askDns(hostname: string): Promise<string[]> {
    const [v4, v6] = await Promise.allSettled([
      this.resolver.resolve4(hostname),
      this.resolver.resolve6(hostname),
    ]);
    if (v4.status === 'rejected' && v6.status === 'rejected') throw v4.reason;
    return [v4, v6].flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  }
}

function requirement(protocol: string): string {
  return protocol === 'https:'
    ? `must lead to a public address, unless you ${HOW_TO_ALLOW}`
    : `must use https://, unless you ${HOW_TO_ALLOW}`;
}
