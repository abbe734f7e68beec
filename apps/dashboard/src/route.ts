import { useSyncExternalStore } from 'react';

export interface Route {
  page: string;
  /** The strategy or series that the page is about. */
  name: string | null;
  /** The date as of which a series is shown. */
  asOf: string | null;
}

export type PageName = 'today' | 'strategy' | 'compare' | 'calendar' | 'series' | 'feeds' | 'runs' | 'queues';

function subscribe(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

/** Routes are in the fragment, so the server has one page to serve, under any path prefix. */
export function useRoute(): Route {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  const [, page, query] = /^#?\/?([^?]*)\??(.*)/.exec(hash) ?? [];
  const parameters = new URLSearchParams(query);
  return { page: page || 'today', name: parameters.get('name'), asOf: parameters.get('asOf') };
}

export function linkTo(page: PageName, name?: string, asOf?: string): string {
  return `#/${page}${name === undefined ? '' : `?${new URLSearchParams({ name, ...(asOf && { asOf }) }).toString()}`}`;
}
