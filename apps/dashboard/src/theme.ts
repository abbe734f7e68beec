import { useSyncExternalStore } from 'react';
import { useStored } from './stored';

export type Theme = 'light' | 'dark';

const prefersDark = matchMedia('(prefers-color-scheme: dark)');

// Reading `matches` during a render can make Chromium skip the event, and leave part of the page in the old theme.
let isSystemDark = prefersDark.matches;
prefersDark.addEventListener('change', ({ matches }) => (isSystemDark = matches));

function subscribe(listener: () => void): () => void {
  prefersDark.addEventListener('change', listener);
  return () => prefersDark.removeEventListener('change', listener);
}

/** The user's choice, or else the system's. */
export function useTheme(): Theme {
  const system = useSyncExternalStore<Theme>(subscribe, () => (isSystemDark ? 'dark' : 'light'));
  const chosen = useStored('theme');
  return chosen === 'light' || chosen === 'dark' ? chosen : system;
}
