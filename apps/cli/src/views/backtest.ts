import {
  describeCall,
  describeMetric,
  describeProfit,
  describeReason,
  SHARE,
  type Backtest,
  type Decision,
  type Scorecard,
  type Scores,
} from '@leadline/domain';
import { format, table, formatTable } from '../output';

const LAST_DECISIONS = 5;
const GAPS = 5;

/** The exhibits that are short enough for a terminal. `--json` has them all. */
const TITLES = {
  episodes: 'Episodes (delays in periods)',
  falseAlarms: 'False alarms',
  watch: 'Mean change in each period',
  accuracyByAsset: 'Threshold accuracy by asset',
  profitByYear: 'Profit by year',
};
/** These grow with the assets, so they are shown only while they are short. */
const SHORT_TITLES = { profitByLeg: 'Profit by leg', correlations: 'Correlations of daily returns' };
const GRAPH_TITLES = { models: 'Each model', coefficients: 'Coefficients of the last refit, on scaled inputs' };
const MOST_ROWS = 20;

export function describeExhibits(exhibits: Backtest['exhibits'], titles: Record<string, string>): string[] {
  return Object.entries(titles)
    .filter(([name]) => name in exhibits && exhibits[name].length > 0)
    .map(([name, title]) => `${title}\n${formatTable(exhibits[name])}`);
}

function shortExhibits({ profitByLeg = [], correlations = [] }: Partial<Backtest['exhibits']>): Backtest['exhibits'] {
  const pairs = correlations.filter(({ asset, other }) => String(asset) < String(other));
  return Object.fromEntries(
    Object.entries({ profitByLeg, correlations: pairs }).filter(([, rows]) => rows.length <= MOST_ROWS),
  );
}

/** A lone model's score is the signal's, which is shown already. */
function graphExhibits({ models = [], coefficients = [] }: Partial<Backtest['exhibits']>): Backtest['exhibits'] {
  const isLone = models.length === 2 && models[0].score === models[1].score;
  return {
    models: isLone
      ? []
      : models.map(({ model, type, target, metric, score, outcomes }) => ({
          model,
          type,
          target,
          metric,
          score,
          outcomes,
        })),
    coefficients: coefficients.map(({ model, input, coefficient }) => ({ model, input, coefficient })),
  };
}

function describeUnits(scores: Scores, type: Decision['type']): string[] {
  const metrics = Object.keys(scores).map((key) => describeMetric(key, type));
  const units = [...new Set(metrics.flatMap(({ unit }) => unit ?? []))].map((unit) => {
    const names = metrics.filter((metric) => metric.unit === unit).map(({ name }) => name);
    return `${names.join(', ')} in ${unit === SHARE ? 'shares of 1' : unit}`;
  });
  return units.length > 0 ? [`Units: ${units.join('; ')}.`] : [];
}

export function describeScorecard(
  { scores, baselines, edge, edgeReason, edgeTest }: Scorecard,
  type: Decision['type'],
): string {
  if (!edgeTest) return 'Edge: unproven. No outcome is known to score.';
  const { metric, baseline, advantage, interval, pValue, outcomes, independentOutcomes, variants, profit, from } =
    edgeTest;
  const range = interval
    ? `95% interval ${format(interval[0])} to ${format(interval[1])}`
    : 'too few outcomes for an interval';
  const sample = from ? ` of decisions on what was known at the time, from ${from}` : '';
  return [
    formatTable([
      { '': 'strategy', ...scores },
      ...Object.entries(baselines).map(([name, theirs]) => ({ '': name, ...theirs })),
    ]),
    ...describeUnits(scores, type),
    '',
    `Edge: ${edge}${edgeReason ? `, as ${describeReason(edgeReason)}` : ''}.`,
    `Advantage in ${describeMetric(metric, type).name} over "${baseline}": ${format(advantage)} (${range}, p ${format(pValue)}).`,
    ...(profit ? [`Against cash, ${describeProfit(profit)}.`] : []),
    `${outcomes} outcome${outcomes === 1 ? '' : 's'}${sample}, about ${Math.round(independentOutcomes)} of them independent; allows for ${variants} variant${variants === 1 ? '' : 's'} tried.`,
  ].join('\n');
}

export function describeBacktest(backtest: Backtest, everyDecision: boolean): string {
  const { strategy, simulated, decisions, refits, gaps, seedSpread, trueVintageShare, live, warnings, exhibits } =
    backtest;
  const [{ type }] = decisions;
  const { revisedSeries = [] } = backtest;
  const shown = everyDecision ? decisions : decisions.slice(-LAST_DECISIONS);
  const sections = [
    `${strategy}${simulated ? ' on SIMULATED DATA' : ''}: ${decisions.length} decisions from ${decisions[0].asOf} to ${decisions[decisions.length - 1].asOf}, ${refits} refits`,
    table(
      ['as of', 'period', 'call'],
      shown.map((decision) => [decision.asOf, decision.period, describeCall(decision, backtest.topic)]),
    ),
    [
      describeScorecard(backtest, type),
      ...(seedSpread.length > 0 ? [`Each seed alone: ${seedSpread.map(format).join(', ')}.`] : []),
      `Inputs with true vintages: ${Math.round(trueVintageShare * 100)}%.`,
      ...(revisedSeries.length > 0
        ? [
            `REVISED DATA: decisions that read ${revisedSeries.join(', ')} at estimated dates are scored, and prove nothing.`,
          ]
        : []),
    ].join('\n'),
    live && `Live record, ${live.signals} signals published on time\n${describeScorecard(live, type)}`,
    ...describeExhibits(graphExhibits(exhibits), GRAPH_TITLES),
    ...describeExhibits(exhibits, TITLES),
    ...describeExhibits(shortExhibits(exhibits), SHORT_TITLES),
    gaps.length > 0 &&
      `No decision (${gaps.length > GAPS ? `the last ${GAPS} of ${gaps.length} gaps` : 'gaps'})\n${formatTable(gaps.slice(-GAPS).map((gap) => ({ ...gap })))}`,
    warnings.map((warning) => `warning: ${warning}`).join('\n'),
  ];
  return sections.filter(Boolean).join('\n\n');
}
