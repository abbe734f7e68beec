import type { Backtest, Scorecard } from '@leadline/domain';
import { format, table, tableOf } from '../output';
import { callOf } from './signal';

const LAST_DECISIONS = 5;
const GAPS = 5;

/** The exhibits that are short enough for a terminal. `--json` has them all. */
const TITLES = {
  episodes: 'Episodes (delays in periods)',
  falseAlarms: 'False alarms',
  watch: 'Mean change in each period',
  accuracyByAsset: 'Threshold accuracy by asset',
};

export function describeExhibits(exhibits: Backtest['exhibits'], titles: Record<string, string>): string[] {
  return Object.entries(titles)
    .filter(([name]) => name in exhibits && exhibits[name].length > 0)
    .map(([name, title]) => `${title}\n${tableOf(exhibits[name])}`);
}

export function describeScorecard({ scores, baselines, edge, edgeTest }: Scorecard): string {
  if (!edgeTest) return 'Edge: unproven. No outcome is known to score.';
  const { metric, baseline, advantage, interval, pValue, outcomes, independentOutcomes, variants } = edgeTest;
  const range = interval
    ? `95% interval ${format(interval[0])} to ${format(interval[1])}`
    : 'too few outcomes for an interval';
  return [
    tableOf([
      { '': 'strategy', ...scores },
      ...Object.entries(baselines).map(([name, theirs]) => ({ '': name, ...theirs })),
    ]),
    '',
    `Edge: ${edge}. Advantage in ${metric} over "${baseline}": ${format(advantage)} (${range}, p ${format(pValue)}).`,
    `${outcomes} outcomes, about ${Math.round(independentOutcomes)} of them independent; allows for ${variants} variant${variants === 1 ? '' : 's'} tried.`,
  ].join('\n');
}

export function describeBacktest(backtest: Backtest, everyDecision: boolean): string {
  const { strategy, simulated, decisions, refits, gaps, seedSpread, trueVintageShare, live, warnings, exhibits } =
    backtest;
  const shown = everyDecision ? decisions : decisions.slice(-LAST_DECISIONS);
  const sections = [
    `${strategy}${simulated ? ' on SIMULATED DATA' : ''}: ${decisions.length} decisions from ${decisions[0].asOf} to ${decisions[decisions.length - 1].asOf}, ${refits} refits`,
    table(
      ['as of', 'period', 'call'],
      shown.map((decision) => [decision.asOf, decision.period, callOf(decision)]),
    ),
    [
      describeScorecard(backtest),
      ...(seedSpread.length > 0 ? [`Each seed alone: ${seedSpread.map(format).join(', ')}.`] : []),
      `Inputs with true vintages: ${Math.round(trueVintageShare * 100)}%.`,
    ].join('\n'),
    live && `Live record, ${live.signals} signals published on time\n${describeScorecard(live)}`,
    ...describeExhibits(exhibits, TITLES),
    gaps.length > 0 &&
      `No decision (${gaps.length > GAPS ? `the last ${GAPS} of ${gaps.length} gaps` : 'gaps'})\n${tableOf(gaps.slice(-GAPS).map((gap) => ({ ...gap })))}`,
    warnings.map((warning) => `warning: ${warning}`).join('\n'),
  ];
  return sections.filter(Boolean).join('\n\n');
}
