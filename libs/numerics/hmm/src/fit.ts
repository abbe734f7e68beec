import { Refusal, seededRandom } from '@leadline/domain';
import { stationaryChain, toDistribution } from './chain';
import { refuseRedundantColumns, stationarityWarnings } from './diagnostics';
import { EmClimb, type Estimate } from './em';
import { Autoregression, wholeRows } from './emissions/autoregression';
import { Categorical, readCodes } from './emissions/categorical';
import { EllipticalEstimator } from './emissions/elliptical-estimator';
import type { Estimator } from './emissions/emission';
import { FactorLandscape } from './factor/landscape';
import { QuasiNewtonClimb } from './factor/quasi-newton';
import { logLikelihood } from './inference';
import { tabulate } from './matrix';
import { orderStates, rescaleModel } from './model';
import { checkObservations, countPresent, inverseFrame, robustFrame, standardise } from './observations';
import { race, type Climb } from './restarts';
import { MAX_SYMBOLS, resolveSettings, type Settings } from './settings';
import type {
  AutoregressionParameters,
  CategoricalParameters,
  EllipticalParameters,
  FitOptions,
  HmmFit,
  HmmModel,
  Observations,
} from './types';
import { withWorkspace, type Workspace } from './workspace';

type Outcome = Pick<HmmFit, 'model' | 'iterations' | 'status' | 'reason'>;

/** The result depends only on the data, the options and the seed. Refuses data that cannot be fitted. */
export function fitHmm(data: Observations, options: FitOptions): HmmFit {
  checkObservations(data);
  const settings = resolveSettings(options, data);
  const categorical = settings.kind === 'categorical';
  if (categorical) settings.symbols ??= countSymbols(data);
  const frame = robustFrame(data);
  const parameterCount = countParameters(settings, data.columns);
  const rows = countEvidence(data, settings, parameterCount);
  const standard = categorical ? data : standardise(data, frame);
  refuseRedundantColumns(standard);
  settings.from = settings.from?.map((model) => rescaleModel(model, inverseFrame(frame)));

  const outcome = withWorkspace((workspace) => estimate(workspace, standard, settings));
  // JSON has no negative zero and no undefined, and a stored model must equal this one.
  const model = JSON.parse(JSON.stringify(rescaleModel(orderStates(outcome.model), frame))) as HmmModel;
  const fitted = logLikelihood(model, data);
  return {
    ...outcome,
    model,
    logLikelihood: fitted,
    warnings: categorical ? [] : stationarityWarnings(data),
    parameterCount,
    aic: 2 * parameterCount - 2 * fitted,
    bic: Math.log(rows) * parameterCount - 2 * fitted,
  };
}

function estimate(workspace: Workspace, data: Observations, settings: Settings): Outcome {
  const { kind, states, symbols = 0, order, smoothing } = settings;
  switch (kind) {
    case 'categorical':
      return estimateByEm(new Categorical(workspace, data, states, symbols, smoothing), settings);
    case 'autoregression':
      return estimateByEm(new Autoregression(workspace, data, states, order), settings);
    case 'factor':
      return estimateFactor(new FactorLandscape(workspace, data, settings), settings);
    default:
      return estimateByEm(new EllipticalEstimator(workspace, data, settings), settings);
  }
}

function estimateByEm<P extends EllipticalParameters | CategoricalParameters | AutoregressionParameters>(
  estimator: Estimator<P>,
  settings: Settings,
): Outcome {
  const { kind, restarts, seed } = settings;
  const random = seededRandom(seed);
  const start = (index: number): Estimate<P> => {
    const from = settings.from?.[index];
    const { emission, transitions } = from
      ? { ...from, emission: from as HmmModel & P }
      : estimator.start(index, random);
    const chain = stationaryChain(transitions.map((row) => toDistribution([...row])));
    return { chain: from && settings.start === 'estimated' ? { ...chain, initial: from.initial } : chain, emission };
  };
  const climbs = tabulate(restarts, (index) => new EmClimb(estimator, start(index), settings));
  const best = race(climbs, estimator.trellis.rows, settings);
  const { chain, emission } = best.parameters;
  return { model: { kind, ...emission, ...chain } as HmmModel, ...judge(best, settings) };
}

function estimateFactor(landscape: FactorLandscape, settings: Settings): Outcome {
  const random = seededRandom(settings.seed);
  const climbs = tabulate(
    settings.restarts,
    (index) => new QuasiNewtonClimb(landscape, landscape.start(index, random)),
  );
  const best = race(climbs, landscape.rows, settings);
  return { model: { kind: 'factor', ...landscape.decode(best.parameters) }, ...judge(best, settings) };
}

function judge(climb: Climb<unknown>, { tolerance }: Settings): Omit<Outcome, 'model'> {
  const { iterations, gain } = climb;
  const flaw =
    climb.flaw() ?? (Number.isNaN(gain) ? 'The values span too wide a range for the search. Clip them.' : undefined);
  if (flaw) return { iterations, status: 'degenerate', reason: flaw };
  if (gain < tolerance) return { iterations, status: 'converged' };
  const reason = `After ${iterations} iterations, the last step still changed the log-likelihood by ${gain.toPrecision(2)}.`;
  return { iterations, status: 'out-of-iterations', reason };
}

function countSymbols(data: Observations): number {
  return 1 + readCodes(data, MAX_SYMBOLS).reduce((largest, code) => Math.max(largest, code % MAX_SYMBOLS), 0);
}

function countParameters(settings: Settings, columns: number): number {
  const { kind, states, covariance, symbols = 0, order } = settings;
  const chain = states * (states - 1) + (settings.start === 'estimated' ? states - 1 : 0);
  if (kind === 'categorical') return chain + states * (symbols - 1);
  if (kind === 'autoregression') return chain + states + order + 1;
  if (kind === 'factor')
    return chain + states - 1 + order + columns * (settings.factor?.autoregressiveNoise === false ? 3 : 4);
  const triangle = (columns * (columns + 1)) / 2;
  const spread = { full: states * triangle, diagonal: states * columns, tied: triangle }[covariance];
  return chain + states * columns + spread + Number(kind === 'student-t' && settings.degreesOfFreedom === undefined);
}

/** The number of rows that add to the likelihood. Refuses when they hold no more values than there are parameters. */
function countEvidence(data: Observations, { kind, order, states }: Settings, parameterCount: number): number {
  const whole = kind === 'autoregression' ? wholeRows(data, order).reduce((total, row) => total + row, 0) : undefined;
  const { rows, cells } = whole === undefined ? countPresent(data) : { rows: whole, cells: whole };
  if (cells > parameterCount) return rows;
  throw new Refusal(
    `Too few observations: ${states} states need ${parameterCount} parameters, and there are only ${cells} usable ` +
      `values in ${data.rows} rows. Use fewer states or more data.`,
  );
}
