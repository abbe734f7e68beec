import type { ReactNode } from 'react';

const TONES = {
  current: 'good',
  proven: 'good',
  done: 'good',
  called: 'good',
  fresh: 'good',
  better: 'good',
  changed: 'info',
  running: 'info',
  chosen: 'info',
  waiting: 'warn',
  paused: 'warn',
  stale: 'warn',
  overdue: 'warn',
  held: 'warn',
  'feed deleted': 'bad',
  expired: 'bad',
  retracted: 'bad',
  'not tradable': 'bad',
  broken: 'bad',
  failed: 'bad',
  missed: 'bad',
  worse: 'bad',
  simulated: 'simulated',
} as Partial<Record<string, string>>;

export function Badge({ label }: { label: string }): ReactNode {
  return <span className={`badge ${TONES[label] ?? ''}`}>{label}</span>;
}
