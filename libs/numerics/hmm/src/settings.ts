import { Refusal } from '@leadline/domain';
import { columnCount } from './model';
import type { FitOptions, HmmModel, Observations } from './types';

export type Settings = Required<Omit<FitOptions, Optional>> & Pick<FitOptions, Optional> & { kind: HmmModel['kind'] };
type Optional = 'symbols' | 'factor' | 'degreesOfFreedom' | 'from';

const MAX_COLUMNS = 64;
const RANGES = {
  states: { least: 1, most: 64, whole: true },
  symbols: { least: 2, most: 1024, whole: true },
  order: { least: 0, most: 12, whole: true },
  restarts: { least: 1, most: 10_000, whole: true },
  seed: { least: -(2 ** 31), most: 2 ** 32 - 1, whole: true },
  maxIterations: { least: 1, most: 1_000_000, whole: true },
  tolerance: { least: 0, most: 1e6, whole: false },
  persistence: { least: 0, most: 1e9, whole: false },
  smoothing: { least: 0, most: 1e9, whole: false },
  degreesOfFreedom: { least: 1, most: 1000, whole: false },
};
export const MAX_SYMBOLS = RANGES.symbols.most;

export function resolveSettings(options: FitOptions, { rows, columns }: Observations): Settings {
  const { emission = 'gaussian', order = 0, factor, from } = options;
  const settings: Settings = {
    ...options,
    kind: factor ? 'factor' : order > 0 ? 'autoregression' : emission,
    emission,
    order,
    covariance: options.covariance ?? 'full',
    restarts: from?.length ?? options.restarts ?? defaultRestarts(options, rows),
    seed: options.seed ?? 0,
    maxIterations: options.maxIterations ?? 1000,
    tolerance: options.tolerance ?? 1e-6,
    persistence: options.persistence ?? 0,
    start: options.start ?? 'stationary',
    accelerate: options.accelerate ?? true,
    smoothing: options.smoothing ?? (emission === 'categorical' ? 0.01 : 0),
  };
  checkRanges(settings);
  checkCombination(settings, columns);
  if (factor) checkFactor(settings, columns);
  return settings;
}

/** More states make more summits; long data makes each start dear and the best summit stand out. */
function defaultRestarts({ factor, states }: FitOptions, rows: number): number {
  if (factor) return 4;
  return states > 2 && rows <= 10_000 ? 20 : 10;
}

function checkRanges(settings: Settings): void {
  for (const [name, { least, most, whole }] of Object.entries(RANGES)) {
    const value = settings[name as keyof typeof RANGES];
    if (value === undefined || (value >= least && value <= most && (!whole || Number.isInteger(value)))) continue;
    throw new Refusal(`${name} must be a ${whole ? 'whole ' : ''}number from ${least} to ${most}, not ${value}.`);
  }
}

function checkFactor({ factor, order, start, from }: Settings, columns: number): void {
  const drift = Number(factor?.drift ?? 0);
  if (!(drift >= 0 && drift <= 1)) throw new Refusal(`drift must be a number from 0 to 1, not ${drift}.`);
  if (columns < 2) throw new Refusal('A factor model needs at least two inputs.');
  if (order > 2) throw new Refusal(`The factor's order must be 0, 1 or 2, not ${order}.`);
  if (start !== 'stationary') throw new Refusal('A factor model always has a stationary start.');
  if (from) throw new Refusal('A factor model chooses its own starts.');
}

function checkCombination({ kind, emission, order, factor, from, states }: Settings, columns: number): void {
  if (columns > MAX_COLUMNS) throw new Refusal(`A regime model takes at most ${MAX_COLUMNS} inputs, not ${columns}.`);
  if ((order > 0 || factor) && emission !== 'gaussian') {
    throw new Refusal(`Autoregressions and factor models have Gaussian noise, so the emission cannot be ${emission}.`);
  }
  if (kind === 'categorical' && columns > 1) {
    throw new Refusal(`A categorical model takes one input, not ${columns}.`);
  }
  if (kind === 'autoregression' && columns > 1) {
    throw new Refusal(`A switching autoregression takes one input, not ${columns}. Choose one, or fit a factor model.`);
  }
  if (from?.some((model) => model.kind !== kind || model.initial.length !== states || columnCount(model) !== columns)) {
    throw new Refusal(`Each model to start from must be ${kind}, with ${states} states and ${columns} inputs.`);
  }
}
