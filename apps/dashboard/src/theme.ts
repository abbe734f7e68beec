import { useSyncExternalStore } from 'react';
import { useStored } from './stored';

export type Theme = 'light' | 'dark';

const prefersDark = matchMedia('(prefers-color-scheme: dark)');

function subscribe(listener: () => void): () => void {
  prefersDark.addEventListener('change', listener);
  return () => prefersDark.removeEventListener('change', listener);
}

/** The user's choice, or else the system's. */
export function useTheme(): Theme {
  const system = useSyncExternalStore<Theme>(subscribe, () => (prefersDark.matches ? 'dark' : 'light'));
  const chosen = useStored('theme');
  return chosen === 'light' || chosen === 'dark' ? chosen : system;
}
