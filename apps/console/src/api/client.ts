import type { paths } from '#openapi';
import createClient from 'openapi-fetch';
import { throwIfRefused } from './refusal';
import { currentSession, renew } from './session';

/** Calls the API as the staff member who is logged in, and throws unless it succeeds. */
export const api = createClient<paths>({
  async fetch(request) {
    const session = currentSession();
    const response = await send(request.clone());
    if (response.status !== 401 || !session) return throwIfRefused(response);
    await renew(session);
    return throwIfRefused(await send(request));
  },
});

function send(request: Request): Promise<Response> {
  const session = currentSession();
  if (session) request.headers.set('authorization', `Bearer ${session.accessToken}`);
  return fetch(request);
}

export interface Idempotency {
  'Idempotency-Key': string;
}

export function newIdempotency(): Idempotency {
  // Plain HTTP has no crypto.randomUUID.
  return { 'Idempotency-Key': crypto.getRandomValues(new Uint32Array(4)).join('-') };
}
