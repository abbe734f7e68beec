import type { ReactNode } from 'react';
import { Plot } from '../charts/plot';
import { Panel } from '../ui/panel';
import { tracesBesideBaselines, readExhibit, toPoints, type RecordProps } from './exhibits';

const CONTRACTS = { type: 'category', name: 'Contract' } as const;
const UNITS = 'of one lot, for one day of the contract';

export function Profits({ backtest }: RecordProps): ReactNode {
  const rows = readExhibit(backtest, 'shortProfits');
  return (
    <Panel title="Predicted against realised profit" units={`a short ${UNITS}`} note="Below zero, a long paid.">
      <Plot
        height={260}
        traces={[
          { name: 'predicted', points: toPoints(rows, 'contract', 'predicted') },
          { name: 'realised', points: toPoints(rows, 'contract', 'realised'), style: 'bar', neutral: true },
        ]}
        x={CONTRACTS}
      />
    </Panel>
  );
}

export function CumulativeProfit({ backtest }: RecordProps): ReactNode {
  return (
    <Panel title="Equity against the baselines" units={`running profit ${UNITS}, after costs`}>
      <Plot traces={tracesBesideBaselines(readExhibit(backtest, 'cumulativeProfit'), 'contract')} x={CONTRACTS} />
    </Panel>
  );
}
