import { useSyncExternalStore } from 'react';

function subscribe(listener: () => void): () => void {
  addEventListener('storage', listener);
  return () => removeEventListener('storage', listener);
}

/** A value that this browser keeps, and that its tabs share. */
export function useStored(name: string): string | null {
  return useSyncExternalStore(subscribe, () => readStored(name));
}

export function readStored(name: string): string | null {
  return localStorage.getItem(`leadline.${name}`);
}

export function store(name: string, value: string | null): void {
  if (value === null) localStorage.removeItem(`leadline.${name}`);
  else localStorage.setItem(`leadline.${name}`, value);
  // The browser tells only the other tabs.
  dispatchEvent(new Event('storage'));
}
