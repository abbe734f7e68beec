import { bestFirst } from '@leadline/domain';
import type { ReactNode } from 'react';
import { RankHeatMap } from '../charts/heat-map';
import { Plot } from '../charts/plot';
import type { Trace } from '../charts/plot-option';
import { Panel } from '../ui/panel';
import { tracesBesideBaselines, decisionsOfType, readExhibit, type RecordProps } from './exhibits';

const MONTHS = 60;

export function Ranks({ backtest }: RecordProps): ReactNode {
  const byMonth = new Map(decisionsOfType(backtest, 'ranking').map(({ asOf, ranks }) => [asOf.slice(0, 7), ranks]));
  const months = [...byMonth].slice(-MONTHS);
  const traces = bestFirst(months[months.length - 1][1]).map<Trace>((name) => ({
    name,
    points: months.map(([month, ranks]) => [month, ranks[name] ?? null]),
  }));
  return (
    <Panel title="Rank heat map" units={`the last decision of each of ${months.length} months`}>
      <RankHeatMap traces={traces} />
    </Panel>
  );
}

export function AccuracyByAsset({ backtest }: RecordProps): ReactNode {
  const traces = tracesBesideBaselines(readExhibit(backtest, 'accuracyByAsset'), 'asset');
  return (
    <Panel title="Accuracy by index" units="percent of rank thresholds called right">
      <Plot
        traces={traces.map((trace) => ({ ...trace, style: 'bar' }))}
        x={{ type: 'category', labelsAll: true }}
        height={280}
        y={{ format: 'percent' }}
      />
    </Panel>
  );
}
