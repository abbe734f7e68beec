import type { ReactNode } from 'react';

export function Notice({ tone, children }: { tone?: 'warn' | 'bad'; children: ReactNode }): ReactNode {
  return (
    <div className={`notice ${tone ?? ''}`} role={tone === 'bad' ? 'alert' : undefined}>
      {children}
    </div>
  );
}
