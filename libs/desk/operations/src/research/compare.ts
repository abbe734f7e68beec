import { NotFound } from '@leadline/domain';
import type { StoredTrial } from '@leadline/store';
import { requireScope, type Context } from '../context';
import type { Comparison, Trial } from '../contract';
import { requireStrategies } from '../lookups';
import { describeDifference } from './definition-difference';
import { testPair } from './paired-test';

/** Each one's whole result is read from the store, so the oldest beyond this many are left out. */
const MOST_TRIALS = 50;

function pairWith(trial: StoredTrial, other: StoredTrial, comparisons: number): Pick<Trial, 'paired' | 'unpaired'> {
  const [ours, theirs] = [trial.outcomeScores, other.outcomeScores];
  if (!trial.edgeTest || !other.edgeTest) return { paired: null, unpaired: 'one of them has no known outcome' };
  if (!ours || !theirs) return { paired: null, unpaired: 'one of them is from an earlier release: run it again' };
  if (ours.basis !== theirs.basis) return { paired: null, unpaired: 'they are scored on different outcomes' };
  const paired = testPair(ours, theirs, comparisons);
  return paired ? { paired, unpaired: null } : { paired: null, unpaired: 'they share no scored date' };
}

/** Sets each stored backtest beside the one before it, or beside the run `against`. */
export async function compareBacktests(context: Context, names: string[], against?: string): Promise<Comparison> {
  for (const name of names) requireScope(context.caller, name);
  const { trials: stored, total } = await context.store.runHistory.trials(names, MOST_TRIALS);
  // The backtests of a strategy whose file is gone can still be compared, so only a name with none must have a file.
  const untried = names.filter((name) => !stored.some(({ strategy }) => strategy === name));
  await requireStrategies(context, untried);
  const chosen = stored.find(({ run }) => run === against);
  if (against !== undefined && !chosen) throw new NotFound(`The run ${against} is not among these backtests`);

  const pairs = stored.map((trial, at) => {
    const other = trial === chosen ? undefined : (chosen ?? (at > 0 ? stored[at - 1] : undefined));
    return { trial, other, difference: other ? describeDifference(other.definition, trial.definition) : null };
  });
  const comparisons = Math.max(1, pairs.filter(({ difference }) => difference).length);
  const trials = pairs.map(({ trial, other, difference }): Trial => {
    const { outcomeScores, ...summary } = trial;
    const test = other ? pairWith(trial, other, comparisons) : { paired: null, unpaired: null };
    return { ...summary, against: other?.run ?? null, difference, ...test };
  });
  return { trials, omitted: total - trials.length, untried };
}
