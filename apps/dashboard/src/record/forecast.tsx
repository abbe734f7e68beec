import type { ReactNode } from 'react';
import { Plot } from '../charts/plot';
import type { Point } from '../charts/plot-option';
import { figure } from '../format';
import { Panel } from '../ui/panel';
import { readExhibit, toPoints, type RecordProps } from './exhibits';

const PROBABILITY = { format: 'percent', min: 0, max: 1 } as const;

export function Forecasts({ backtest, recessions }: RecordProps): ReactNode {
  const { decisions } = backtest;
  const points = decisions.flatMap<Point>((each) => ('probability' in each ? [[each.period, each.probability]] : []));
  const outcomes = toPoints(readExhibit(backtest, 'forecasts'), 'period', 'outcome');
  const note = backtest.revisedSeries?.length
    ? 'Revised data: without vintages, an outcome is the value as it was loaded.'
    : 'Outcomes are first releases.';
  return (
    <Panel title="Forecasts and outcomes" units="percent, by period" span={4} note={note}>
      <Plot
        traces={[
          { name: 'probability', points },
          { name: 'outcome', points: outcomes, style: 'dots' },
        ]}
        y={PROBABILITY}
        shading={recessions}
      />
    </Panel>
  );
}

export function Calibration({ backtest }: RecordProps): ReactNode {
  const bins = readExhibit(backtest, 'calibration').filter(({ count }) => count !== 0);
  if (bins.length === 0) return null;
  const points = bins.map<Point>((bin) => [
    Number(bin.meanProbability),
    Number(bin.frequency),
    `n=${figure(bin.count)}`,
  ]);
  return (
    <Panel title="Calibration" units="how often it happened" span={2}>
      <Plot
        traces={[
          { name: 'forecasts', points, style: 'dots' },
          { name: 'perfect', points: [0, 1].map((end) => [end, end]), style: 'dashed', neutral: true },
        ]}
        x={{ ...PROBABILITY, name: 'Probability given' }}
        y={PROBABILITY}
      />
    </Panel>
  );
}
