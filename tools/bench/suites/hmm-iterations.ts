import { seededRandom, type Random } from '@leadline/domain';
import { fitHmm, type FitOptions, type HmmModel, type Observations } from '@leadline/hmm';
import { simulate, simulateSymbols } from '#root/libs/numerics/hmm/src/simulate.fixture.js';
import { against, figure, runPeers } from '../peers/hmm';
import { cpuMilliseconds, type Suite } from '../suite';

type Peers = Record<'default' | 'scaling' | 'jax' | 'whole' | 'logLikelihood', number>;

const SYMBOLS = 4;
/** hmmlearn's default, given to both sides. */
const TOLERANCE = 0.01;

/** Knows nothing of the answer: random rows for means, or random symbol probabilities. */
function randomStart(
  { values, rows, columns }: Observations,
  { states, emission }: FitOptions,
  random: Random,
): HmmModel {
  const list = <T>(length: number, entry: (index: number) => T): T[] =>
    Array.from({ length }, (_, index) => entry(index));
  const distribution = (length: number): number[] => {
    const weights = list(length, () => 0.1 + random.uniform());
    return weights.map((weight) => weight / weights.reduce((total, other) => total + other));
  };
  const chain = { initial: distribution(states), transitions: list(states, () => distribution(states)) };
  if (emission)
    return { ...chain, kind: 'categorical', symbolProbabilities: list(states, () => distribution(SYMBOLS)) };
  const means = list(states, () => random.integer(rows) * columns).map((cell) => [
    ...values.slice(cell, cell + columns),
  ]);
  const covariances = list(states, () => list(columns, (a) => list(columns, (b) => (a === b ? 2 : 0))));
  return { ...chain, kind: 'gaussian', means, covariances };
}

function measure(name: string, data: Observations, options: FitOptions): string[] {
  const [startCount, iterations, repeats] = data.rows < 10_000 ? [10, 200, 50] : [4, 30, 2];
  const random = seededRandom(1);
  const starts = Array.from({ length: startCount }, () => randomStart(data, options, random));
  const same: FitOptions = { ...options, from: starts, start: 'estimated', smoothing: 0, tolerance: TOLERANCE };
  const plain = { ...same, from: starts.slice(0, 1), accelerate: false, tolerance: 0, maxIterations: iterations };
  const each = cpuMilliseconds(() => fitHmm(data, plain), repeats) / iterations;
  const whole = cpuMilliseconds(() => fitHmm(data, same), repeats);
  const peers = runPeers({ job: 'iterations', data, starts, iterations }) as Peers;
  return [
    name,
    figure(each),
    ...[peers.default, peers.scaling, peers.jax].map((theirs) => against(theirs, each)),
    `${figure(whole)} from ${startCount}`,
    against(peers.whole, whole),
    (fitHmm(data, same).logLikelihood - peers.logLikelihood).toFixed(2),
  ];
}

function gaussian(rows: number, states: number, columns: number): string[] {
  const data = simulate({ rows, states, columns, separation: 1.5 * Math.sqrt(states - 1) });
  return measure(`${rows.toLocaleString('en')} x ${states} x ${columns}`, data, { states });
}

const suite: Suite = () => {
  const symbols = simulateSymbols({ rows: 300, states: 7, stay: 0.7 }, SYMBOLS);
  return Promise.resolve({
    title: 'Regime models: EM from the same random starts (CPU ms)',
    head: [
      'Rows x states x inputs',
      'One iteration',
      'hmmlearn',
      'hmmlearn, scaling',
      'JAX, once compiled',
      'Best of the starts',
      'hmmlearn, scaling',
      'Log-likelihood, ours less its',
    ],
    rows: [
      gaussian(600, 2, 3),
      measure('300 x 7, categorical', symbols, { states: 7, emission: 'categorical' }),
      gaussian(100_000, 4, 4),
      gaussian(20_000, 16, 8),
    ],
  });
};
export default suite;
