import { z } from 'zod';

/** An address whose traffic nobody on the way can read or change. */
export const secureUrl = z.string().refine((value) => {
  const url = URL.parse(value);
  return url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url));
}, 'must be an https:// URL (http:// only for localhost)');

export function isLoopback({ hostname }: URL): boolean {
  return ['localhost', '127.0.0.1', '[::1]'].includes(hostname);
}
