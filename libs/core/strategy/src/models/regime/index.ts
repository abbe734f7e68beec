import { firstDayOf, Refusal, type Exhibit } from '@leadline/domain';
import { describeStates } from '@leadline/hmm';
import type { ModelKind } from '../kind';
import { stateOutput } from '../model';
import { searchExhibit } from '../search';
import { fitRegime, type RegimeFit } from './fit';
import { stateColumns } from './probabilities';
import { regimeModelSchema, regimeSearchStepSchema, stateNames, type RegimeSearchStep } from './schema';

function chainExhibits({ states, hmm, encoding }: RegimeFit): Record<string, Exhibit> {
  const inputs = encoding.combine ? ['combined'] : encoding.inputs;
  return {
    transitions: hmm.model.transitions.map((row, from) => ({
      from: states[from],
      ...Object.fromEntries(states.map((state, to) => [state, row[to]])),
    })),
    states: describeStates(hmm.model).map(({ means, expectedDuration, share }, at) => ({
      state: states[at],
      expectedDuration,
      share,
      ...Object.fromEntries(inputs.map((input, column) => [`mean of ${input}`, means[column]])),
    })),
  };
}

/** A hidden Markov model. */
export const regimeModel: ModelKind<typeof regimeModelSchema, RegimeFit, RegimeSearchStep> = {
  schema: regimeModelSchema,
  searchStep: regimeSearchStepSchema,
  trainer: () => 'hmm',
  refitsPerJob: () => 32,

  *check({ settings, search, perAsset }) {
    const { states, emission, inputs, combine } = settings;
    if (perAsset)
      yield { path: ['inputs'], message: 'a regime cannot read a feature of each asset. Take its cross_mean' };
    if (new Set(stateNames(settings)).size < stateNames(settings).length)
      yield { path: ['states'], message: 'two states have the same name' };
    if (emission === 'categorical' && inputs.length > 1 && !combine)
      yield { path: ['inputs'], message: 'a categorical model reads one input. Keep one, or add combine: mean' };
    if (search.some((step) => step.states) && typeof states !== 'number')
      yield { path: ['states'], message: 'named states fix their number. To search it, give states as a count' };
  },

  fit: fitRegime,

  states: {
    names: stateNames,
    history: ({ name }, fit, view) =>
      new Map(stateColumns(fit, view, 'filtered').map((column, at) => [stateOutput(name, fit.states[at]), column])),
  },

  predict({ name }, { states }, view) {
    const columns = states.map((state) => view.column(stateOutput(name, state)));
    const { periods, frequency } = columns[0];
    const last = periods.length - 1;
    if (last < 0) throw new Refusal(`the inputs of the model ${name} have no values`);
    const values = columns.map((column) => column.values[last]);
    return { date: view.date, period: firstDayOf(periods[last], frequency), names: states, values, bySeed: [] };
  },

  warnings: ({ hmm }) => [
    ...hmm.warnings,
    ...(hmm.status === 'out-of-iterations' ? ['the regime model ran out of iterations before it converged'] : []),
  ],
  exhibits: ({ name }, fit) => ({ ...chainExhibits(fit), ...searchExhibit(name, fit.trials) }),
  files: (_, { states, encoding, hmm }) => ({ 'regime.json': { states, encoding, model: hmm.model } }),
};
