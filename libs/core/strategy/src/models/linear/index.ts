import type { Exhibit } from '@leadline/domain';
import type { ModelKind } from '../kind';
import { searchExhibit } from '../search';
import { predictTarget } from '../supervised/predict';
import { fitLinearModel, predictRow, type LinearModelFit } from './fit';
import { linearSchema, linearSearchStepSchema, type LinearSearchStep } from './schema';

/** Each coefficient is the effect of one unit of the scaled input, `(input - center) / spread`. */
function listCoefficients({ inputs, coefficients, scalers }: LinearModelFit): Exhibit {
  return inputs.map((input, at) => {
    const { center, spread, clip = null } = scalers[at];
    return { input, coefficient: coefficients[at], center, spread, clip };
  });
}

export const linearModel: ModelKind<typeof linearSchema, LinearModelFit, LinearSearchStep> = {
  schema: linearSchema,
  searchStep: linearSearchStepSchema,
  trainer: () => 'cpu',
  refitsPerJob: ({ search, perAsset }) => (search.length > 0 || perAsset ? 16 : 256),
  fit: fitLinearModel,

  predict: (model, fit, view) =>
    predictTarget(model, { ...fit, steps: 1 }, view, (inputs) => ({ values: predictRow(fit, inputs, 0), bySeed: [] })),

  warnings: ({ converged }) =>
    converged ? [] : ['the logit has no optimum: its rows hold one outcome only, or it needs l2 above 0'],

  exhibits: ({ name }, fit) => ({
    coefficients: [
      { input: '(intercept)', coefficient: fit.intercept, center: null, spread: null, clip: null },
      ...listCoefficients(fit),
    ].map((row) => ({ model: name, ...row })),
    ...searchExhibit(name, fit.trials),
  }),

  files: (_, fit) => ({
    'coefficients.json': {
      link: fit.outcome === 'binary' ? 'logistic' : 'identity',
      intercept: fit.intercept + Number(fit.outcome === 'rank'),
      inputs: listCoefficients(fit),
    },
  }),
};
