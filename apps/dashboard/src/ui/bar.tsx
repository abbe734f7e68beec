import type { ReactNode } from 'react';

/** A bar for a table's cell. `share` is from 0 to 1, or from -1 to 1 when it is centred. */
export function Bar({ share, centred = false }: { share: number; centred?: boolean }): ReactNode {
  const width = Math.min(1, Math.abs(share) || 0) * (centred ? 50 : 100);
  const left = centred ? 50 - (share < 0 ? width : 0) : 0;
  return (
    <span className={`meter ${centred ? 'centred' : ''}`} aria-hidden>
      <span className={share < 0 ? 'negative' : undefined} style={{ width: `${width}%`, marginLeft: `${left}%` }} />
    </span>
  );
}
