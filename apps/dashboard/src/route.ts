import { useSyncExternalStore } from 'react';

export interface Route {
  page: string;
  /** The strategy or series that the page is about. */
  name: string | null;
}

function subscribe(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

/** Routes are in the fragment, so the server has one page to serve, under any path prefix. */
export function useRoute(): Route {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  const [, page, query] = /^#?\/?([^?]*)\??(.*)/.exec(hash) ?? [];
  return { page: page || 'today', name: new URLSearchParams(query).get('name') };
}

export function linkTo(page: 'today' | 'strategy' | 'series' | 'feeds' | 'runs' | 'queues', name?: string): string {
  return `#/${page}${name === undefined ? '' : `?${new URLSearchParams({ name }).toString()}`}`;
}
