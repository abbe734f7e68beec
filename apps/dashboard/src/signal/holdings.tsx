import { bestFirst, type Signal } from '@leadline/domain';
import type { ReactNode } from 'react';
import { percent } from '../format';

const LEAST_WEIGHT = 0.0005;

function holdingsOf(signal: Signal): [asset: string, value: string][] {
  if (signal.type === 'ranking') return bestFirst(signal.ranks).map((asset) => [asset, `#${signal.ranks[asset]}`]);
  if (signal.type !== 'allocation') return [];
  return Object.entries(signal.weights)
    .filter(([, weight]) => Math.abs(weight) >= LEAST_WEIGHT)
    .sort(([, a], [, b]) => b - a)
    .map(([asset, weight]) => [asset, percent(weight)]);
}

/** Every weight of an allocation, or every place of a ranking. */
export function Holdings({ signal }: { signal: Signal }): ReactNode {
  const holdings = holdingsOf(signal);
  if (holdings.length === 0) return null;
  return (
    <ul className="holdings">
      {holdings.map(([asset, value]) => (
        <li key={asset}>
          {asset} <b>{value}</b>
        </li>
      ))}
    </ul>
  );
}
