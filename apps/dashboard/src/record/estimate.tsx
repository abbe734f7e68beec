import type { ReactNode } from 'react';
import { Plot } from '../charts/plot';
import { Panel } from '../ui/panel';
import { exhibitOf, pointsOf, type RecordProps } from './exhibits';

export function FanChart({ backtest }: RecordProps): ReactNode {
  const rows = exhibitOf(backtest, 'estimates');
  if (rows.length === 0) return null;
  const { subject = 'the target', unit = `the units of ${subject}` } = backtest.topic ?? {};
  return (
    <Panel
      title={`Estimates of ${subject}`}
      units={`${unit}, by period`}
      note="Four outcomes in five should fall inside the interval."
    >
      <Plot
        height={280}
        traces={[
          { name: 'estimate', points: pointsOf(rows, 'period', 'value') },
          {
            name: '80% interval',
            member: 'high',
            points: pointsOf(rows, 'period', 'high'),
            style: 'thin',
            neutral: true,
          },
          {
            name: '80% interval',
            member: 'low',
            points: pointsOf(rows, 'period', 'low'),
            style: 'thin',
            neutral: true,
          },
          { name: 'outcome', points: pointsOf(rows, 'period', 'outcome'), style: 'thin' },
        ]}
      />
    </Panel>
  );
}
