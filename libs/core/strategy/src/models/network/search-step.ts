import { mean } from '@leadline/evaluation';
import type { Member, TrainedMember } from '@leadline/neural';
import type { Strategy } from '../../schema';
import { bestOf, describeChoice, gridOf, type Trial } from '../../search';
import { levelsOf } from '../../targets/rank';
import { isUnfit, orUnfit, type Unfit } from '../../unfit';
import { designOf, membersOf, readableRows, type Design } from './design';
import { assemble, predictRows, type NetworkFit } from './ensemble';
import type { NetworkSearchStep, NetworkSettings } from './schema';
import { combinationsOf, correlation } from './selection';
import { expandInputs, type TrainingSet } from './training-set';

/** One refit's search so far. */
export interface SearchState {
  set: TrainingSet;
  settings: NetworkSettings;
  trials: Trial[];
}

export interface Candidate {
  choice: Partial<NetworkSettings>;
  design: Design;
  members: Member[];
}

function candidateOf(
  strategy: Strategy,
  { set, settings }: SearchState,
  choice: Partial<NetworkSettings>,
  seeds: number,
): Candidate[] {
  const candidate = orUnfit(() => {
    const design = designOf(set, { ...settings, ...choice, seeds });
    return { choice, design, members: membersOf(strategy, set, design) };
  });
  return isUnfit(candidate) ? [] : [candidate];
}

/** A search step's candidates, with one seed each; without a step, the final ensemble. */
export function proposeCandidates(strategy: Strategy, draft: SearchState, step?: NetworkSearchStep): Candidate[] {
  const { set, settings } = draft;
  if (!step) return candidateOf(strategy, draft, {}, settings.seeds);
  const usable = (names: string[]): string[] =>
    expandInputs(names, set.inputs.keys()).filter((name) => set.inputs.has(name));
  const inputs =
    step.inputs === 'combinations'
      ? combinationsOf(set, settings.inputs)
      : step.inputs?.map(usable).filter((names) => names.length > 0);
  return gridOf({ ...step, inputs }).flatMap((choice) => candidateOf(strategy, draft, choice, 1));
}

/** Judged by what the strategy publishes, since the training losses of two heads cannot be compared. */
function validate(fit: NetworkFit, set: TrainingSet): Pick<Trial, 'loss' | 'hitRate'> {
  const rows = readableRows(set, fit.settings, set.validation);
  const predicted = predictRows(fit, set.inputs, set.targets[0].length, rows).map(({ values }) => values);
  const actual = Array.from(rows, (row) => set.targets.map((targets) => targets[row]));
  if (fit.settings.target.type === 'rank') {
    return {
      loss: -mean(
        predicted.map((values, at) => correlation(Float64Array.from(levelsOf(values)), Float64Array.from(actual[at]))),
      ),
    };
  }
  const loss = mean(predicted.map(([value], at) => (value - actual[at][0]) ** 2));
  if (fit.settings.target.type === 'next') return { loss };
  return { loss, hitRate: mean(predicted.map(([value], at) => Number(value > 0 === actual[at][0] > 0))) };
}

type Trained = Omit<Candidate, 'members'> & { trained: TrainedMember[] };

export function chooseCandidate(
  draft: SearchState,
  step: number,
  candidates: Trained[],
): Pick<SearchState, 'settings' | 'trials'> {
  const results = candidates.map(({ design, trained }) => {
    const fit = orUnfit(() => assemble(draft.set, design, trained));
    return isUnfit(fit) ? { loss: null } : validate(fit, draft.set);
  });
  const best = bestOf(results.map(({ loss }) => loss));
  const trials = candidates.map(({ choice }, at) => ({
    step,
    settings: describeChoice(choice),
    ...results[at],
    chosen: at === best,
  }));
  return { settings: { ...draft.settings, ...candidates[best]?.choice }, trials: [...draft.trials, ...trials] };
}

export function finishNetwork({ set, trials }: SearchState, [final]: (Trained | undefined)[]): NetworkFit | Unfit {
  if (!final) return { reason: 'too little history for the steps that the LSTM reads' };
  return orUnfit(() => assemble(set, final.design, final.trained, trials));
}
