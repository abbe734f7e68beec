import { oneOf } from '../../problems';
import type { ModelKind } from '../kind';
import type { Model } from '../model';
import { searchExhibit } from '../search';
import { predictTarget } from '../supervised/predict';
import { selectInputs } from '../supervised/selection';
import { buildTrainingSet } from '../supervised/training-set';
import { countSteps } from './design';
import { lossCurves, predictRows, type NetworkFit } from './ensemble';
import { exportNetwork } from './export';
import { fitNetworks } from './fit';
import { networkModelSchema, networkSearchStepSchema, type NetworkSearchStep, type NetworkSettings } from './schema';
import type { SearchState } from './search-step';

/** A job's trained weights are stored together, which sets a limit on them. */
const WEIGHTS_PER_JOB = 40_000_000;

/** Roughly, in one refit's ensemble. An LSTM has four gates in each layer, and a modular network two branches. */
function countWeights({ settings, scope }: Model<NetworkSettings, NetworkSearchStep>): number {
  const { type, inputs, hidden, seeds, shared } = settings;
  const widths = [inputs.length, ...hidden];
  const connections = hidden.reduce(
    (sum, units, layer) => sum + units * (widths[layer] + (type === 'lstm' ? units : 1)),
    1,
  );
  return connections * (type === 'perceptron' ? 1 : 4) * seeds * (shared ? 1 : Math.max(1, scope.assets.length));
}

/** An ensemble of perceptrons, modular networks or LSTMs. */
export const networkModel: ModelKind<typeof networkModelSchema, NetworkFit, NetworkSearchStep, SearchState> = {
  schema: networkModelSchema,
  searchStep: networkSearchStepSchema,
  trainer: ({ device }) => device,

  refitsPerJob(model) {
    const { settings, search } = model;
    // A GPU is fastest with as many networks at once as it can be given.
    if (settings.device === 'cuda')
      return Math.max(1, Math.min(256, Math.floor(WEIGHTS_PER_JOB / countWeights(model))));
    if (settings.type === 'lstm') return 1;
    return search.length > 0 ? 2 : 8;
  },

  *check({ settings: { type, hidden, head, shared, decode, validation, bins, inputs }, search }) {
    for (const input of Object.keys(bins)) yield* oneOf(input, inputs, 'an input', ['bins', input]);
    if (type !== 'perceptron' && hidden.length === 0)
      yield { path: ['type'], message: 'this type needs hidden layers, such as hidden: [8, 8]' };
    if (type === 'modular' && hidden.length > 4)
      yield { path: ['hidden'], message: 'a modular network has one to four hidden layers' };
    if (head === 'listwise' && !shared) yield { path: ['head'], message: 'a listwise loss needs shared: true' };
    if (decode === 'tuned' && validation === 0) yield { path: ['decode'], message: 'tuning needs validation above 0' };
    if (search.length > 0 && validation === 0)
      yield { path: ['validation'], message: 'a search needs validation above 0' };
  },

  fit(model, view) {
    const { settings } = model;
    const set = buildTrainingSet(model, view, settings.validation);
    return { set, settings: { ...settings, inputs: selectInputs(set, settings.select) }, trials: [] };
  },

  train: (model, drafts, trainer) => fitNetworks(model, model.search, drafts, trainer),

  predict(model, fit, view) {
    const steps = countSteps(fit.settings);
    return predictTarget(
      model,
      { ...fit, inputs: fit.settings.inputs, steps },
      view,
      (inputs) => predictRows(fit, inputs, steps, Int32Array.of(steps - 1))[0],
    );
  },

  warnings: ({ diverged }) => (diverged ? ['a member of the ensemble diverged and was left out'] : []),
  exhibits: ({ name }, fit) => ({ lossCurves: lossCurves(fit), ...searchExhibit(name, fit.trials) }),
  files: (_, fit) => exportNetwork(fit),
};
