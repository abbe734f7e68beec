import { provide, python } from '@leadline/testing';

export function runPeers(job: object): unknown {
  provide('bench-peers');
  return python(new URL('hmm.py', import.meta.url), job, 'bench-peers');
}

export function figure(value: number): string {
  return Number(value.toPrecision(3)).toLocaleString('en', { maximumSignificantDigits: 3 });
}

/** A peer's time, and how many times ours it is. */
export function against(theirs: number, ours: number): string {
  return `${figure(theirs)} (${(theirs / ours).toFixed(1)}x)`;
}
