import type { paths } from '#openapi';
import createClient from 'openapi-fetch';
import { useSyncExternalStore } from 'react';
import { isRefusal, Refusal, throwIfRefused } from './refusal';

interface Session {
  email: string;
  accessToken: string;
  refreshToken: string;
}

const KEY = 'openrun.session';

/** Storage reaches another tab's process a moment after it is written, and a lock may get there first. */
const SPREAD_MS = 500;

const auth = createClient<paths>({ fetch: (request) => fetch(request).then(throwIfRefused) });

/** Always from storage, since another tab may have renewed or ended it. */
export function currentSession(): Session | null {
  return JSON.parse(localStorage.getItem(KEY) ?? 'null');
}

function store(session: Session | null): void {
  localStorage.setItem(KEY, JSON.stringify(session));
  // The browser tells only the other tabs.
  dispatchEvent(new Event('storage'));
}

function subscribe(listener: () => void): () => void {
  addEventListener('storage', listener);
  return () => removeEventListener('storage', listener);
}

export function useStaffEmail(): string | undefined {
  return useSyncExternalStore(subscribe, () => currentSession()?.email);
}

export async function logIn(email: string, password: string): Promise<void> {
  const { accessToken, refreshToken } = (await auth.POST('/v1/auth/login', { body: { email, password } }))
    .data!;
  const me = await auth.GET('/v1/me', { headers: { authorization: `Bearer ${accessToken}` } });
  if (me.data!.role === 'staff') return store({ email, accessToken, refreshToken });

  await auth.POST('/v1/auth/logout', { body: { refreshToken } });
  throw new Refusal({ status: 403, code: 'forbidden', detail: '' });
}

export async function logOut(): Promise<void> {
  const session = currentSession();
  store(null);
  if (session) await auth.POST('/v1/auth/logout', { body: { refreshToken: session.refreshToken } });
}

let renewal: Promise<void> | undefined;

/** A refresh token used twice ends the login, so requests share one renewal, and tabs take turns. */
export function renew(refused: Session): Promise<void> {
  // Plain HTTP has no locks, other than on localhost.
  renewal ??= (isSecureContext ? navigator.locks.request(KEY, () => trade(refused)) : trade(refused)).finally(
    () => (renewal = undefined),
  );
  return renewal;
}

async function trade({ email, refreshToken }: Session): Promise<void> {
  const isCurrent = (): boolean => currentSession()?.refreshToken === refreshToken;
  if (!isCurrent()) return;
  try {
    const tokens = (await auth.POST('/v1/auth/refresh', { body: { refreshToken } })).data!;
    if (isCurrent()) store({ email, accessToken: tokens.accessToken, refreshToken: tokens.refreshToken });
    await new Promise((resolve) => setTimeout(resolve, SPREAD_MS));
  } catch (error) {
    if (isRefusal(error, 401) && isCurrent()) store(null);
    throw error;
  }
}
