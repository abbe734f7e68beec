import { firstDayOf, Refusal } from '@leadline/domain';
import { valueOn } from '@leadline/series';
import { createTarget } from '../../targets/registry';
import type { ModelKind } from '../kind';
import { meanSchema } from './schema';

/** A weighted mean of its inputs. It learns nothing, so its fit is only the share of each. */
export const meanModel: ModelKind<typeof meanSchema, { shares: number[] }> = {
  schema: meanSchema,
  learnsNothing: true,
  trainer: () => 'cpu',
  refitsPerJob: () => 256,

  *check({ settings: { inputs, weights } }) {
    if (weights && weights.length !== inputs.length)
      yield { path: ['weights'], message: `give one weight for each of the ${inputs.length} inputs` };
    if (weights?.every((weight) => weight === 0)) yield { path: ['weights'], message: 'one must be above 0' };
  },

  fit({ settings: { inputs, weights = inputs.map(() => 1) } }) {
    const total = weights.reduce((sum, weight) => sum + weight);
    return { shares: weights.map((weight) => weight / total) };
  },

  predict({ settings: { inputs }, perAsset, target, scope }, { shares }, view) {
    const { date } = view;
    const read = (input: string, asset?: string): number => valueOn(view.column(input, asset), date);
    const average = (asset?: string): number =>
      inputs.reduce((sum, input, at) => sum + shares[at] * read(input, asset), 0);
    const names = perAsset ? scope.assets.filter((asset) => !Number.isNaN(average(asset))) : [];
    const values = perAsset ? names.map(average) : [average()];
    if (values.length === 0) throw new Refusal('no asset has a recent value of every input');
    if (Number.isNaN(values[0]))
      throw new Refusal(`the input ${inputs.find((input) => Number.isNaN(read(input))) ?? ''} has no recent value`);

    if (target && !perAsset) {
      const { period, last } = createTarget(target, scope).question(view, [undefined], 1);
      return { date, period, last, names, values, bySeed: [] };
    }
    const { periods, frequency } = view.column(inputs[0], names.at(0));
    return { date, period: firstDayOf(periods[periods.length - 1], frequency), names, values, bySeed: [] };
  },

  files: ({ settings: { inputs } }, { shares }) => ({
    'weights.json': inputs.map((input, at) => ({ input, weight: shares[at] })),
  }),
};
