import type { Backtest, Scores, Study } from '@leadline/domain';
import { formatTable, type Cell } from '../output';
import { describeExhibits, describeScorecard } from './backtest';

/** The exhibits that are short enough for a terminal. `--json` has them all. */
const TITLES = {
  episodes: "The study's episodes (delays in periods)",
  falseAlarms: "The study's false alarms",
  watch: 'Mean change in each period',
  seeds: "Each seed's log-likelihoods, sequential test and best hidden size",
  hiddenSizes: 'Test scores by hidden size, averaged over the seeds',
  inputs: 'Inputs',
  search: 'Search, on the validation days',
  splits: 'Scores by split',
  accuracyByAsset: 'Threshold accuracy by asset and split',
};

function sideBySide({ metric, claimed, scores, comparisons }: Study, walkForward?: Backtest): string {
  const row = (name: string, figures: Scores): Record<string, Cell> => ({
    '': name,
    ...Object.fromEntries([metric, ...Object.keys(scores)].map((key) => [key, figures[key]])),
  });
  // A position's mean squared error is for one day of a lot in a backtest, and for the whole lot in its study.
  const ours = walkForward && { ...walkForward.scores, mse: null };
  return formatTable([
    ...(claimed === null ? [] : [row('claimed', { [metric]: claimed })]),
    row("the study's protocol, with its peeks", scores),
    ...Object.entries(comparisons).map(([name, theirs]) => row(`  ${name}`, theirs)),
    ...(ours ? [row('walk-forward, with none', ours)] : []),
  ]);
}

export function describeReplication(study: Study, walkForward?: Backtest): string {
  const { strategy, simulated, source, claim, from, to, peeks, exhibits, warnings } = study;
  const dates = walkForward?.decisions.map(({ asOf }) => asOf) ?? [];
  const sections = [
    `${strategy}${simulated ? ' on SIMULATED DATA' : ''}\nStudy:  ${source}\nClaim:  ${claim}\nSample: ${from} to ${to}`,
    sideBySide(study, walkForward),
    ['Where the protocol peeks', ...peeks.map(({ name, description }) => `- ${name}: ${description}`)].join('\n'),
    ...describeExhibits(exhibits, TITLES),
    walkForward &&
      `Walk-forward${walkForward.simulated ? ' on SIMULATED DATA' : ''}, ${dates[0]} to ${dates[dates.length - 1]}\n${describeScorecard(walkForward, walkForward.decisions[0].type)}`,
    [...new Set([...warnings, ...(walkForward?.warnings ?? [])])].map((warning) => `warning: ${warning}`).join('\n'),
  ];
  return sections.filter(Boolean).join('\n\n');
}
