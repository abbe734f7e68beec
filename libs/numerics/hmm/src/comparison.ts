import { isRefusal, Refusal } from '@leadline/domain';
import { fitHmm } from './fit';
import { filter } from './inference';
import { firstRows } from './observations';
import { sequentialTest, type SequentialTest } from './selection';
import type { FitOptions, HmmFit, Observations } from './types';

export interface Candidate extends Partial<Pick<HmmFit, 'logLikelihood' | 'aic' | 'bic' | 'reason'>> {
  states: number;
  status: HmmFit['status'] | 'refused';
  /** Against the smaller model that has held so far, which is the `first`. */
  test?: SequentialTest & { against: number };
}

const TRAINING_SHARE = 2 / 3;

/**
 * Fits each number of states, fewest first. Wald's test takes fits to the first two thirds and reads the last third,
 * since on its own training rows the larger model always wins. Degenerate fits take no part in either choice.
 */
export function compareStateCounts(
  data: Observations,
  counts: readonly number[],
  options: Omit<FitOptions, 'states'>,
): { candidates: Candidate[]; lowestBic: number } {
  const trainingRows = Math.ceil(data.rows * TRAINING_SHARE);
  let holder: { states: number; predictive: Float64Array } | undefined;
  const candidates = counts
    .toSorted((a, b) => a - b)
    .map((states): Candidate => {
      const fit = tryFit(data, { ...options, states });
      if (isRefusal(fit)) return { states, status: 'refused', reason: fit.message };
      const { status, reason, logLikelihood, aic, bic, model } = fit;
      if (status === 'degenerate') return { states, status, reason };
      const candidate = { states, status, reason, logLikelihood, aic, bic };
      const symbols = model.kind === 'categorical' ? model.symbolProbabilities[0].length : undefined;
      const trained = tryFit(firstRows(data, trainingRows), { ...options, states, symbols });
      if (isRefusal(trained) || trained.status === 'degenerate') return candidate;
      const predictive = filter(trained.model, data).predictive.subarray(trainingRows);
      const test = holder && { ...sequentialTest(holder.predictive, predictive), against: holder.states };
      if (!test || test.winner === 'second') holder = { states, predictive };
      return { ...candidate, test };
    });
  const best = candidates.reduce((lowest, other) =>
    (other.bic ?? Infinity) < (lowest.bic ?? Infinity) ? other : lowest,
  );
  if (best.bic === undefined) throw new Refusal(`No number of states gave a sound fit. ${best.reason ?? ''}`);
  return { candidates, lowestBic: best.states };
}

function tryFit(data: Observations, options: FitOptions): HmmFit | Refusal {
  try {
    return fitHmm(data, options);
  } catch (error) {
    if (isRefusal(error)) return error;
    throw error;
  }
}
