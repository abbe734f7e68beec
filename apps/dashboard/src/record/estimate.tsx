import type { ReactNode } from 'react';
import { Plot } from '../charts/plot';
import type { Trace } from '../charts/plot-option';
import { Panel } from '../ui/panel';
import { readExhibit, toPoints, type RecordProps } from './exhibits';

/** With more estimates than this, the interval is too thin to see over the whole history. */
const MOST_AT_FIRST = 600;

export function FanChart({ backtest }: RecordProps): ReactNode {
  const rows = readExhibit(backtest, 'estimates');
  if (rows.length === 0) return null;
  const { subject = 'the target', unit = `the units of ${subject}` } = backtest.topic ?? {};
  const [low, high] = ['low', 'high'].map((member): Trace => ({
    name: '80% interval',
    member,
    points: toPoints(rows, 'period', member),
    style: 'thin',
    neutral: true,
  }));
  return (
    <Panel
      title={`Estimates of ${subject}`}
      units={`${unit}, by period`}
      note="Four outcomes in five should fall inside the interval."
    >
      <Plot
        height={280}
        firstRange={rows.length > MOST_AT_FIRST ? 1 : Infinity}
        fan={[low, high]}
        traces={[
          { name: 'estimate', points: toPoints(rows, 'period', 'value') },
          { name: 'outcome', points: toPoints(rows, 'period', 'outcome'), style: 'thin' },
          high,
          low,
        ]}
      />
    </Panel>
  );
}
