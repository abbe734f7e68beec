import { Refusal } from '@leadline/domain';
import { Autoregression } from './emissions/autoregression';
import { Categorical } from './emissions/categorical';
import { Elliptical } from './emissions/elliptical';
import type { Emission } from './emissions/emission';
import { KimFilter } from './factor/kim-filter';

import { columnCount } from './model';
import { checkObservations } from './observations';
import type { Trellis } from './trellis';
import type { Chain, Filtered, HmmModel, Observations } from './types';
import { withWorkspace, type Workspace } from './workspace';

/** What was known at each row: no bit of a row's result depends on a later row. */
export function filter(model: HmmModel, data: Observations): Filtered {
  return withTrellis(model, data, (trellis) => trellis.filter(model));
}

/** rows x states: each state's probability in hindsight, given every row. Never a live signal. */
export function smooth(model: HmmModel, data: Observations): Float64Array {
  return withTrellis(model, data, (trellis) => trellis.smooth(model));
}

/** The likeliest sequence of states, in hindsight. */
export function viterbi(model: HmmModel, data: Observations): Int32Array {
  return withTrellis(model, data, (trellis) => trellis.viterbi(model));
}

export function logLikelihood(model: HmmModel, data: Observations): number {
  return withTrellis(model, data, (trellis) => trellis.forward(model));
}

function withTrellis<T>(model: HmmModel, data: Observations, read: (trellis: Trellis) => T): T {
  checkObservations(data);
  if (data.columns !== columnCount(model)) {
    throw new Refusal(`The model was fitted to ${columnCount(model)} inputs, but the data has ${data.columns}.`);
  }
  return withWorkspace((workspace) => read(fillTrellis(workspace, model, data)));
}

function fillTrellis(workspace: Workspace, model: HmmModel, data: Observations): Trellis {
  const states = model.initial.length;
  switch (model.kind) {
    case 'categorical':
      return fill(new Categorical(workspace, data, states, model.symbolProbabilities[0].length), model);
    case 'autoregression':
      return fill(new Autoregression(workspace, data, states, model.coefficients.length, model.means[0]), model);
    case 'factor':
      return fill(new KimFilter(workspace, data, states), model);
    default: {
      const centres = model.means[steadiestState(model)];
      const diagonal = model.covariances.every((matrix) =>
        matrix.every((row, a) => row.every((x, b) => a === b || x === 0)),
      );
      const emission = new Elliptical(workspace, data, {
        states,
        diagonal,
        heavyTailed: model.kind === 'student-t',
        centres,
      });
      return fill(emission, { ...model, means: model.means.map((mean) => mean.map((value, a) => value - centres[a])) });
    }
  }
}

function fill<P>(emission: Emission<P>, parameters: P): Trellis {
  emission.writeLikelihoods(parameters);
  return emission.trellis;
}

/** The observations are centred on its mean. A centre taken from the data would look ahead. */
function steadiestState({ transitions }: Chain): number {
  const stays = transitions.map((row, state) => row[state]);
  return stays.indexOf(Math.max(...stays));
}
