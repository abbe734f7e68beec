import type { Decision } from '@leadline/domain';
import type { ComponentType, ReactNode } from 'react';
import { SourceContext } from '../ui/panel';
import { FanChart } from './estimate';
import { readExhibit, type RecordProps } from './exhibits';
import { Calibration, Forecasts } from './forecast';
import { ModelPanels, searchTitle, Trials } from './model';
import { Equity, Frontier, Weights } from './portfolio';
import { CumulativeProfit, Profits } from './position';
import { AccuracyByAsset, Ranks } from './ranking';
import { Episodes, RegimeHistory, Watch } from './regime';
import { Caveats, ScorePanels } from './scores';
import { Correlations, DailyProfit, Positions, ProfitTables } from './trading';

/** The first panel of each is its main picture. */
const PANELS: Record<Decision['type'], ComponentType<RecordProps>[]> = {
  regime: [RegimeHistory, ScorePanels, Episodes, Calibration, Watch],
  forecast: [Forecasts, Calibration, ScorePanels],
  estimate: [FanChart, ScorePanels],
  allocation: [Equity, ScorePanels, Weights, Frontier, DailyProfit, Forecasts, Calibration],
  position: [Profits, ScorePanels, CumulativeProfit],
  ranking: [Ranks, ScorePanels, Equity, AccuracyByAsset],
  holdings: [Equity, ScorePanels, Positions, DailyProfit, ProfitTables, Correlations],
};

interface Props extends RecordProps {
  source: string;
  /** Stands in for the comparison of settings, when this backtest did not search. */
  search?: ReactNode;
}

/** Every picture of a backtest. It asks nothing of the server, so that a report can show it offline. */
export function BacktestPanels({ source, search, ...props }: Props): ReactNode {
  const { backtest } = props;
  const trials = readExhibit(backtest, 'search');
  return (
    <SourceContext value={{ source, simulated: backtest.simulated }}>
      {PANELS[backtest.decisions[0].type].map((Each, at) => (
        <Each key={at} {...props} />
      ))}
      <ModelPanels {...props} />
      {trials.length > 0 ? <Trials rows={trials} title={searchTitle(props)} /> : search}
      <Caveats backtest={backtest} />
    </SourceContext>
  );
}
