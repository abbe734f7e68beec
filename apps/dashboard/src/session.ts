import { LeadlineClient, LeadlineError } from '@leadline/client';
import { createContext, use } from 'react';
import { store } from './stored';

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

/** Takes the key from a `#key=` link, and leaves it out of the address bar and the back button. */
export function acceptSignInLinks(): void {
  const accept = (): void => {
    const key = new URLSearchParams(location.hash.slice(1)).get('key');
    if (key === null) return;
    history.replaceState(null, '', '#/today');
    store('key', key);
  };
  accept();
  addEventListener('hashchange', accept);
}
