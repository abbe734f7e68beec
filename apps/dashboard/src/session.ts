import { LeadlineClient, LeadlineError } from '@leadline/client';
import type { Role } from '@leadline/domain';
import { createContext, use } from 'react';
import { readStored, store } from './stored';

export const ClientContext = createContext<LeadlineClient | null>(null);

export function useClient(): LeadlineClient {
  const client = use(ClientContext);
  if (!client) throw new Error('Nobody is signed in');
  return client;
}

export function clientFor(key: string): LeadlineClient {
  return new LeadlineClient({ url: new URL('.', location.href).href, key });
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof LeadlineError && error.status === status;
}

/** A link never costs the browser a key that works: not by being old, and not by being a reader's. */
async function signInByLink(key: string): Promise<void> {
  const current = readStored('key');
  const findRole = async (secret: string): Promise<Role | undefined> =>
    (
      await clientFor(secret)
        .me()
        .catch(() => undefined)
    )?.role;
  if (current !== null) {
    const [ours, offered] = await Promise.all([current, key].map(findRole));
    if (offered === undefined || (ours === 'operator' && offered === 'reader')) return;
  }
  store('key', key);
}

/** Takes the key from a `#key=` link, and leaves it out of the address bar and the back button. */
export function acceptSignInLinks(): void {
  const accept = (): void => {
    const key = new URLSearchParams(location.hash.slice(1)).get('key');
    if (key === null) return;
    history.replaceState(null, '', '#/today');
    void signInByLink(key);
  };
  accept();
  addEventListener('hashchange', accept);
}
