import { bestFirst, type Leg, type Signal } from '@leadline/domain';
import type { ReactNode } from 'react';
import { figure, percent, signed } from '../format';
import { TitleContext } from '../ui/panel';
import { numbers, Table, type Column } from '../ui/table';

const LEAST_WEIGHT = 0.0005;

function listHoldings(signal: Signal): [asset: string, value: string][] {
  if (signal.type === 'ranking') return bestFirst(signal.ranks).map((asset) => [asset, `#${signal.ranks[asset]}`]);
  if (signal.type !== 'allocation') return [];
  return Object.entries(signal.weights)
    .filter(([, weight]) => Math.abs(weight) >= LEAST_WEIGHT)
    .sort(([, a], [, b]) => b - a)
    .map(([asset, weight]) => [asset, percent(weight)]);
}

const LEG_COLUMNS: Column<Leg>[] = [
  { head: 'Leg', cell: ({ asset, contract }) => `${asset} ${contract ?? ''}` },
  {
    head: 'Order',
    kind: 'prose',
    cell: ({ action, change, rolledFrom, rollOn }) =>
      [
        action,
        change !== 0 && `${signed(change)} lots`,
        rolledFrom && `from ${rolledFrom}`,
        rollOn && `roll on ${rollOn}`,
      ]
        .filter(Boolean)
        .join(', '),
  },
  numbers('Lots to hold', ({ lots }) => signed(lots)),
  numbers('Price', ({ price }) => figure(price)),
  numbers('Price of', ({ priceDate }) => priceDate),
];

/** Every leg of a holdings signal, every weight of an allocation, or every place of a ranking. */
export function Holdings({ signal }: { signal: Signal }): ReactNode {
  if (signal.type === 'holdings' && signal.legs.length > 0)
    return (
      <TitleContext value="Legs">
        <Table rows={signal.legs} columns={LEG_COLUMNS} />
      </TitleContext>
    );
  const holdings = listHoldings(signal);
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
