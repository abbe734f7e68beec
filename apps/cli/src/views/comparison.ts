import type { Comparison, PairedTest, Trial } from '@leadline/client';
import { format, formatTable, type Cell } from '../output';

const MOST_SCORES = 4;
const MOST_CHANGED_LINES = 30;

const STANDINGS: Record<PairedTest['standing'], string> = {
  better: 'It is better.',
  worse: 'It is worse.',
  'no better': 'Neither is shown to be better.',
  'too short': 'That is too short a record to tell.',
};

/** The score on which the edge is judged comes first. */
function mainScores({ scores, edgeTest }: Trial): Record<string, Cell> {
  const names = new Set([...(edgeTest ? [edgeTest.metric] : []), ...Object.keys(scores)]);
  return Object.fromEntries([...names].slice(0, MOST_SCORES).map((name) => [name, scores[name]]));
}

function describePair({ paired, unpaired, edgeTest }: Trial): string {
  if (!paired) return `There is no paired test, as ${unpaired ?? ''}.`;
  const { outcomes, from, to, advantage, interval, pValue, standing, lead } = paired;
  const shared = `On ${outcomes} shared outcomes from ${from} to ${to}`;
  if (lead.every(({ value }) => value === 0)) return `${shared}, they score the same.`;
  const range = interval ? `95% interval ${format(interval[0])} to ${format(interval[1])}, ` : '';
  return `${shared}, its advantage in ${edgeTest?.metric ?? ''} is ${format(advantage)} (${range}p ${format(pValue)}). ${STANDINGS[standing]}`;
}

function describeChanges(difference: string): string[] {
  if (difference === '') return ['The definition is the same.'];
  const lines = difference.split('\n');
  const more = lines.length - MOST_CHANGED_LINES;
  return more > 0 ? [...lines.slice(0, MOST_CHANGED_LINES), `and ${more} more lines; --json has them all`] : lines;
}

export function describeComparison({ trials, omitted, untried }: Comparison): string {
  const trialNumber = (id: string): number => trials.findIndex(({ run }) => run === id) + 1;
  const rows = trials.map((trial) => ({
    '#': trialNumber(trial.run),
    strategy: trial.simulated ? `${trial.strategy} (SIMULATED)` : trial.strategy,
    outcomes: trial.edgeTest?.outcomes ?? 0,
    edge: trial.edgeReason ? `${trial.edge}: ${trial.edgeReason}` : trial.edge,
    run: trial.run,
    ...mainScores(trial),
  }));
  const pairs = trials.flatMap((trial) => {
    if (trial.against === null) return [];
    const heading = `${trialNumber(trial.run)} against ${trialNumber(trial.against)}`;
    // Strategies that answer different questions differ in nearly every line.
    const isRelated = trial.paired !== null || trial.strategy === trials[trialNumber(trial.against) - 1].strategy;
    return [heading, ...(isRelated ? describeChanges(trial.difference ?? '') : []), describePair(trial)].join('\n  ');
  });
  const notes = [
    ...(omitted > 0 ? [`${omitted} older backtests are left out.`] : []),
    ...untried.map((name) => `${name} has no backtest here. \`leadline backtest ${name}\` makes one.`),
  ];
  return [formatTable(rows), ...pairs, notes.join('\n')].filter(Boolean).join('\n\n');
}
