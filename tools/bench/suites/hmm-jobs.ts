import { firstRows, fitHmm, type FitOptions, type Observations } from '@leadline/hmm';
import { python } from '@leadline/testing';
import { simulate, simulateFactor } from '#root/libs/numerics/hmm/src/simulate.fixture.js';
import { against, figure, runPeers } from '../peers/hmm';
import { cpuMilliseconds, type Suite } from '../suite';

interface Peer {
  milliseconds: number;
  logLikelihoods: number[];
}

const WINDOWS = Array.from({ length: 500 }, (_, refit) => 350 + refit);
const HMMLEARN_EVERY = 20;

/** Timed once and cold, as a backtest meets it. */
function refit(data: Observations, options: FitOptions, windows = WINDOWS): Peer {
  let logLikelihoods: number[] = [];
  const milliseconds = cpuMilliseconds(() => {
    logLikelihoods = windows.map((rows) => fitHmm(firstRows(data, rows), options).logLikelihood);
  }, 1);
  return { milliseconds, logLikelihoods };
}

function refits(): string[][] {
  const data = simulate({ rows: 850, columns: 3, separation: 1.2 });
  const ours = refit(data, { states: 2, start: 'estimated' });
  const job = { job: 'refits', data, windows: WINDOWS, restarts: 10, tolerance: 1e-3, every: HMMLEARN_EVERY };
  const { jax, hmmlearn } = runPeers(job) as Record<'jax' | 'hmmlearn', Peer>;
  const row = (name: string, { milliseconds, logLikelihoods }: Peer, every: number): string[] => {
    const gaps = logLikelihoods.map((theirs, index) => ours.logLikelihoods[index * every] - theirs);
    const count = (test: (gap: number) => boolean): number => gaps.filter(test).length;
    const agreement = `within 0.01 on ${count((gap) => Math.abs(gap) <= 0.01)} of ${gaps.length}; ours lower on ${count((gap) => gap < -0.01)}`;
    const times = [figure(ours.milliseconds), `${name}: ${against(milliseconds, ours.milliseconds)}`];
    return ['500 refits, 350-849 x 2 x 3, 10 starts each', ...times, `log-likelihood ${agreement}`];
  };
  return [row('JAX, with compiling', jax, 1), row('hmmlearn, scaling', hmmlearn, HMMLEARN_EVERY)];
}

function hamilton(): string[] {
  const script = new URL('../../../libs/numerics/hmm/src/references/hamilton.py', import.meta.url);
  const peer = python(script, { repeats: 3 }, 'bench-peers') as { growth: number[]; milliseconds: number };
  const data = { values: Float64Array.from(peer.growth), rows: peer.growth.length, columns: 1 };
  const fit = (): number => fitHmm(data, { states: 2, order: 4 }).logLikelihood;
  const ours = cpuMilliseconds(fit);
  const times = [figure(ours), `statsmodels, 1 start: ${against(peer.milliseconds, ours)}`];
  return ["Hamilton's AR(4), 10 starts", ...times, `log-likelihood ${fit().toFixed(3)}`];
}

function factorRefits(): string[] {
  const windows = WINDOWS.map((rows) => rows + 100);
  const { milliseconds } = refit(simulateFactor(950), { states: 2, order: 1, factor: { drift: true } }, windows);
  return ['500 dynamic-factor refits, 450-949 x 2 x 4', figure(milliseconds), '', ''];
}

function millionRows(): string[] {
  const data = simulate({ rows: 1_000_000, states: 4, columns: 4, separation: 2.6 });
  const milliseconds = cpuMilliseconds(() => fitHmm(data, { states: 4 }), 1);
  const peak = Math.round(process.resourceUsage().maxRSS / 1024);
  return ['1,000,000 x 4 x 4, 10 starts', figure(milliseconds), '', `peak memory of the process ${peak} MB`];
}

const suite: Suite = () =>
  Promise.resolve({
    title: 'Regime models: whole jobs at default settings (CPU ms)',
    head: ['Job', 'Leadline', 'Peer', 'Result'],
    rows: [...refits(), hamilton(), factorRefits(), millionRows()],
  });
export default suite;
