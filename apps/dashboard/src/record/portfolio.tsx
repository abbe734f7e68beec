import type { ReactNode } from 'react';
import { Plot } from '../charts/plot';
import type { Point, Trace } from '../charts/plot-option';
import { Panel } from '../ui/panel';
import { tracesBesideBaselines, decisionsOfType, readExhibit, type RecordProps } from './exhibits';

export function Equity({ backtest, recessions }: RecordProps): ReactNode {
  return (
    <Panel title="Equity against the baselines" units="wealth from 1, after costs">
      <Plot height={280} traces={tracesBesideBaselines(readExhibit(backtest, 'equity'), 'date')} shading={recessions} />
    </Panel>
  );
}

export function Weights({ backtest }: RecordProps): ReactNode {
  const decisions = decisionsOfType(backtest, 'allocation');
  const assets = [...new Set(decisions.flatMap(({ weights }) => Object.keys(weights)))];
  const traces = assets.map<Trace>((name) => ({
    name,
    points: decisions.map(({ asOf, weights }) => [asOf, weights[name] ?? 0]),
    style: 'stack',
    neutral: name === 'cash',
  }));
  const isLevered = traces.some(({ points }) => points.some(([, weight]) => Number(weight) < -1e-6));
  return (
    <Panel title="Weights through time" units="percent of the portfolio" span={3}>
      <Plot traces={traces} y={{ format: 'percent', ...(!isLevered && { min: 0, max: 1 }) }} />
    </Panel>
  );
}

export function Frontier({ backtest }: RecordProps): ReactNode {
  const pointsFor = (wanted: string): Point[] =>
    readExhibit(backtest, 'frontier')
      .filter(({ kind }) => kind === wanted)
      .map(({ volatility, expectedReturn, name }) => [
        Number(volatility),
        Number(expectedReturn),
        name === null ? undefined : String(name),
      ]);
  return (
    <Panel title="Efficient frontier" units="expected return a year, at the last decision" span={3}>
      <Plot
        height={290}
        traces={[
          { name: 'frontier', points: pointsFor('frontier') },
          { name: 'portfolios', points: pointsFor('stance'), style: 'dots' },
          { name: 'assets', points: pointsFor('asset'), style: 'dots', neutral: true },
        ]}
        x={{ name: 'Volatility', format: 'percent' }}
        y={{ format: 'percent' }}
      />
    </Panel>
  );
}
