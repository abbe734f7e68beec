import type { ReactNode } from 'react';
import { Plot } from '../charts/plot';
import type { Trace } from '../charts/plot-option';
import { figure, percent, signed } from '../format';
import { Panel } from '../ui/panel';
import { numbers, Table } from '../ui/table';
import { columnNames, readExhibit, toPoints, type RecordProps, type Row } from './exhibits';

export function Positions({ backtest }: RecordProps): ReactNode {
  const rows = readExhibit(backtest, 'positions');
  if (rows.length === 0) return null;
  const traces = columnNames(rows, 'date').map((name): Trace => ({ name, points: toPoints(rows, 'date', name) }));
  return (
    <Panel title="Positions" units="percent of wealth; below zero is short">
      <Plot traces={traces} y={{ format: 'percent' }} />
    </Panel>
  );
}

export function DailyProfit({ backtest }: RecordProps): ReactNode {
  const rows = readExhibit(backtest, 'daily');
  if (rows.length === 0) return null;
  const drawdowns = toPoints(rows, 'date', 'drawdown').map(([date, depth]): Trace['points'][number] => [
    date,
    -Number(depth),
  ]);
  return (
    <>
      <Panel title="Daily profit" units="percent of wealth, marked to market after costs" span={3}>
        <Plot
          traces={[{ name: 'profit', points: toPoints(rows, 'date', 'return'), style: 'thin' }]}
          y={{ format: 'percent' }}
        />
      </Panel>
      <Panel title="Drawdown" units="percent below the highest wealth so far" span={3}>
        <Plot traces={[{ name: 'drawdown', points: drawdowns, style: 'stack' }]} y={{ format: 'percent' }} />
      </Panel>
    </>
  );
}

export function ProfitTables({ backtest }: RecordProps): ReactNode {
  const [years, legs] = [readExhibit(backtest, 'profitByYear'), readExhibit(backtest, 'profitByLeg')];
  if (years.length === 0) return null;
  const profit = numbers<Row>('Profit', (row) => signed(Math.round(Number(row.profit))));
  return (
    <>
      <Panel title="Profit by year" units="in the capital's money, after costs" span={3}>
        <Table
          rows={years.toReversed()}
          columns={[
            { head: 'Year', cell: ({ year }) => String(year) },
            numbers<Row>('Return', (row) => percent(row.return)),
            profit,
          ]}
        />
      </Panel>
      <Panel title="Profit by leg" units="in the capital's money, after costs" span={3}>
        <Table
          rows={legs}
          columns={[
            { head: 'Leg', cell: ({ asset, contract }) => `${figure(asset)} ${figure(contract ?? '')}` },
            profit,
          ]}
        />
      </Panel>
    </>
  );
}

export function Correlations({ backtest }: RecordProps): ReactNode {
  const rows = readExhibit(backtest, 'correlations');
  if (rows.length === 0) return null;
  const names = [...new Set(rows.map(({ asset }) => String(asset)))];
  const between = (first: string, second: string): string =>
    figure(rows.find(({ asset, other }) => asset === first && other === second)?.correlation);
  return (
    <Panel title="Correlations" units="of daily returns">
      <Table
        rows={names}
        columns={[
          { head: 'Asset', cell: (name) => name },
          ...names.map((other) => numbers<string>(other, (name) => between(name, other))),
        ]}
      />
    </Panel>
  );
}
