import { figure, percent, type Cell } from '../format';

const NAMES: Partial<Record<string, string>> = {
  brier: 'Brier',
  auc: 'AUC',
  accuracy: 'Accuracy',
  balancedAccuracy: 'Balanced accuracy',
  sharpe: 'Sharpe',
  annualReturn: 'Return a year',
  drawdown: 'Drawdown',
  turnover: 'Turnover',
  profit: 'Profit',
  hitRate: 'Hit rate',
  mse: 'MSE',
  rankIc: 'Rank IC',
  thresholdAccuracy: 'Threshold accuracy',
};
const SHARES = ['accuracy', 'balancedAccuracy', 'annualReturn', 'hitRate', 'thresholdAccuracy'];
const LOSSES = ['brier', 'mse', 'drawdown', 'turnover'];

export const metricName = (metric: string): string => NAMES[metric] ?? metric;

export const metricHead = (metric: string): string => `${metricName(metric)}${LOSSES.includes(metric) ? ' ↓' : ''}`;

export const metricHint = (metric: string): string => `${LOSSES.includes(metric) ? 'Lower' : 'Higher'} is better`;

export function metricValue(metric: string, value: Cell): string {
  return SHARES.includes(metric) ? percent(value) : figure(value);
}
