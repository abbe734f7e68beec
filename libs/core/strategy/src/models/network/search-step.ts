import type { Member, TrainedMember } from '@leadline/neural';
import type { SeedSource } from '../../hash';
import { isUnfit, orUnfit, unfit, type Unfit } from '../../unfit';
import { findBest, describeChoice, expandGrid, type Trial } from '../search';
import { listInputChoices } from '../supervised/selection';
import type { TrainingSet } from '../supervised/training-set';
import { scoreCandidate } from '../supervised/validation';
import { designNetworks, listMembers, readableRows, type Design } from './design';
import { assemble, predictRows, type NetworkFit } from './ensemble';
import type { NetworkSearchStep, NetworkSettings } from './schema';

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

function designCandidate(
  source: SeedSource,
  { set, settings }: SearchState,
  choice: Partial<NetworkSettings>,
  seeds: number,
): Candidate[] {
  const candidate = orUnfit(() => {
    const design = designNetworks(set, { ...settings, ...choice, seeds });
    return { choice, design, members: listMembers(source, set, design) };
  });
  return isUnfit(candidate) ? [] : [candidate];
}

/** A search step's candidates, with one seed each; without a step, the final ensemble. */
export function proposeCandidates(source: SeedSource, draft: SearchState, step?: NetworkSearchStep): Candidate[] {
  const { set, settings } = draft;
  if (!step) return designCandidate(source, draft, {}, settings.seeds);
  const inputs = listInputChoices(set, settings.inputs, step.inputs);
  return expandGrid({ ...step, inputs }).flatMap((choice) => designCandidate(source, draft, choice, 1));
}

function validate(fit: NetworkFit, set: TrainingSet): Pick<Trial, 'loss' | 'hitRate'> {
  const rows = readableRows(set, fit.settings, set.validation);
  const predicted = predictRows(fit, set.inputs, set.targets[0].length, rows).map(({ values }) => values);
  return scoreCandidate(set, rows, predicted);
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
  const best = findBest(results.map(({ loss }) => loss));
  const trials = candidates.map(({ choice }, at) => ({
    step,
    settings: describeChoice(choice),
    ...results[at],
    chosen: at === best,
  }));
  return { settings: { ...draft.settings, ...candidates[best]?.choice }, trials: [...draft.trials, ...trials] };
}

export function finishNetwork({ set, trials }: SearchState, [final]: (Trained | undefined)[]): NetworkFit | Unfit {
  if (!final) return unfit('too little history for the steps that the LSTM reads', 'waiting');
  return orUnfit(() => assemble(set, final.design, final.trained, trials));
}
