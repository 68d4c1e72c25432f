import { randomInt } from 'node:crypto';
import getPort from 'get-port';

export const LOOPBACK = '127.0.0.1';

/**
 * A free loopback port, `preferred` if possible. It lies below the range that the kernel hands to outgoing
 * connections, one of which could otherwise take the port while its server restarts.
 */
export function freePort(preferred?: number): Promise<number> {
  const candidates = Array.from({ length: 50 }, () => randomInt(20_000, 32_000));
  return getPort({ host: LOOPBACK, port: preferred ? [preferred, ...candidates] : candidates });
}
