import { availableParallelism } from 'node:os';
import { cpuEngine } from './cpu/cpu-engine';
import { predict } from './cpu/predict';
import type { Engine } from './engine';
import { range } from './layout';
import type { Member, Network, TrainedMember } from './network';
import { EVERY_KIND, syntheticMember, syntheticSamples, TYPICAL_NETWORKS } from './synthetic';
import { trainPopulation } from './train';

export interface SelfTestReport {
  passed: boolean;
  /** The most that a loss or a prediction may differ from the CPU engine's. */
  tolerance: number;
  /** The largest differences from the CPU engine over 50 updates. Infinite if either engine diverged. */
  agreement: { network: string; lossGap: number; predictionGap: number; passed: boolean }[];
  /** Wall-clock milliseconds for one update of 2x8 LSTMs at batch 32, compiling apart. The CPU engine has one thread. */
  timings: { members: number; engineMs: number; cpuEngineMs: number }[];
  /**
   * The fewest such LSTMs from which the engine is faster than the CPU engine, on one thread and on all of this
   * machine's. It is `null` if the engine is still slower at the largest size timed.
   */
  paysFrom: { oneThread: number | null; allThreads: number | null; threads: number };
}

type Timing = SelfTestReport['timings'][number];

const TOLERANCE = 1e-4;

/** Trains the same members on `engine` and on the CPU engine, and times populations of the given, rising sizes. */
export async function selfTest(engine: Engine, populations = [1, 9, 90]): Promise<SelfTestReport> {
  const agreement = [];
  for (const [name, network] of Object.entries(EVERY_KIND)) {
    const gaps = await compareWithCpu(engine, [fiftySteps(network)]);
    agreement.push({ network: name, ...gaps, passed: Math.max(gaps.lossGap, gaps.predictionGap) <= TOLERANCE });
  }
  const timings = [];
  for (const members of populations) {
    timings.push({ members, engineMs: await stepMs(engine, members), cpuEngineMs: await stepMs(cpuEngine(), members) });
  }
  const threads = availableParallelism();
  const paysFrom = { oneThread: breakEven(timings, 1), allThreads: breakEven(timings, threads), threads };
  return { passed: agreement.every(({ passed }) => passed), tolerance: TOLERANCE, agreement, timings, paysFrom };
}

/** A member that uses every part of training: two batches an epoch, the second one short, a penalty and clipping. */
export function fiftySteps(network: Network): Member {
  const member = syntheticMember(network, 45, { epochs: 25, l2: 1e-3, clipNorm: 0.5, keep: 'last' });
  return { ...member, validation: syntheticSamples(network, 15, 2) };
}

/** Both engines' times are taken to be linear between the sizes timed, and the CPU engine to divide evenly over threads. */
export function breakEven(timings: Timing[], threads: number): number | null {
  const pays = (members: number): boolean => {
    const next = timings.findIndex((timing) => timing.members >= members);
    const [below, above] = [timings[Math.max(0, next - 1)], timings[next]];
    const share = (members - below.members) / (above.members - below.members || 1);
    const time = (key: keyof Timing): number => below[key] + share * (above[key] - below[key]);
    return time('engineMs') < time('cpuEngineMs') / Math.min(threads, members);
  };
  let least = null;
  for (let members = timings.at(-1)?.members ?? 0; members >= timings[0]?.members && pays(members); members--) {
    least = members;
  }
  return least;
}

export async function compareWithCpu(
  engine: Engine,
  members: Member[],
): Promise<{ lossGap: number; predictionGap: number }> {
  const both = [await trainPopulation(engine, members), await trainPopulation(cpuEngine(), members)];
  if (both.flat().some(({ status }) => status === 'diverged')) return { lossGap: Infinity, predictionGap: Infinity };
  const gap = (numbers: (result: TrainedMember, index: number) => number[]): number => {
    const [ours, theirs] = both.map((results) => results.flatMap(numbers));
    if (ours.length !== theirs.length) return Infinity;
    return ours.reduce((most, value, index) => Math.max(most, Math.abs(value - theirs[index])), 0);
  };
  return {
    lossGap: gap(({ curves }) => [...curves.training, ...curves.validation]),
    predictionGap: gap(({ weights }, index) => comparablePredictions(members[index], weights)),
  };
}

/** A listwise loss ignores the scores' common level, so rounding alone decides where that ends up. */
function comparablePredictions({ network, train }: Member, weights: Float32Array): number[] {
  const predictions = predict(network, weights, train);
  const level = network.head.type === 'listwise' ? predictions[0] : 0;
  return Array.from(predictions, (prediction) => prediction - level);
}

async function stepMs(engine: Engine, count: number): Promise<number> {
  // Setting up must be small beside the steps, so a small population takes more epochs.
  const [batches, epochs] = [40, Math.ceil(9 / count)];
  const members = range(0, count).map((seed) => syntheticMember(TYPICAL_NETWORKS.lstm, 32 * batches, { epochs }, seed));
  let fastest = Infinity;
  // The first run also pays for compiling and for growing memory pools.
  for (let run = 0; run < 3; run++) {
    const start = performance.now();
    await trainPopulation(engine, members);
    fastest = Math.min(fastest, performance.now() - start);
  }
  return fastest / (batches * epochs);
}
