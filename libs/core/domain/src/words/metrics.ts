import type { Decision } from '../signal';

export interface Metric {
  name: string;
  /** Left out for a pure number, such as a correlation. */
  unit?: string;
  lowerIsBetter?: boolean;
}

/** The unit of a score where 0.1 means 10%. */
export const SHARE = 'share';
const DAY_LOT = 'USD a day-lot';

const METRICS: Partial<Record<string, Metric>> = {
  brier: { name: 'Brier score', lowerIsBetter: true },
  auc: { name: 'AUC' },
  accuracy: { name: 'accuracy', unit: SHARE },
  balancedAccuracy: { name: 'balanced accuracy', unit: SHARE },
  sharpe: { name: 'Sharpe ratio' },
  annualReturn: { name: 'return a year', unit: SHARE },
  volatility: { name: 'volatility a year', unit: SHARE, lowerIsBetter: true },
  drawdown: { name: 'drawdown', unit: SHARE, lowerIsBetter: true },
  worstDay: { name: 'worst day', unit: SHARE },
  turnover: { name: 'turnover', unit: 'times wealth a year', lowerIsBetter: true },
  breakEvenBasisPoints: { name: 'break-even cost', unit: 'basis points' },
  profit: { name: 'profit', unit: DAY_LOT },
  hitRate: { name: 'hit rate', unit: SHARE },
  mse: { name: 'mean squared error', unit: "the target's unit or its log, squared", lowerIsBetter: true },
  skill: { name: "last value's error removed", unit: SHARE },
  pinball: { name: 'pinball loss', unit: "the target's unit", lowerIsBetter: true },
  coverage: { name: 'coverage of the 80% interval', unit: SHARE },
  direction: { name: 'direction right', unit: SHARE },
  rankIc: { name: 'rank IC' },
  thresholdAccuracy: { name: 'threshold accuracy', unit: SHARE },
};

/** A position is one lot, with no capital behind it, so its scores are amounts where a portfolio's are shares. */
const POSITION_UNITS: Partial<Record<string, string>> = {
  drawdown: DAY_LOT,
  worstDay: DAY_LOT,
  turnover: 'lots a year',
  mse: `${DAY_LOT}, squared`,
};

/** The name and unit of a key in `scores`. */
export function describeMetric(key: string, type: Decision['type']): Metric {
  const metric = METRICS[key] ?? { name: key };
  return type === 'position' ? { ...metric, unit: POSITION_UNITS[key] ?? metric.unit } : metric;
}
