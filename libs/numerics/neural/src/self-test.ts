import { cpuEngine } from './cpu/cpu-engine';
import { predict } from './cpu/predict';
import type { Engine } from './engine';
import { range } from './layout';
import type { Member, Network, TrainedMember } from './network';
import { syntheticMember, syntheticSamples, TYPICAL_NETWORKS } from './synthetic';
import { trainPopulation } from './train';

export interface SelfTestReport {
  passed: boolean;
  /** The most that a loss or a prediction may differ from the CPU engine's. */
  tolerance: number;
  /** The largest differences from the CPU engine over 50 updates. Infinite if either engine diverged. */
  agreement: { network: string; lossGap: number; predictionGap: number; passed: boolean }[];
  /** Wall-clock milliseconds for one update of all the members, 2x8 LSTMs at batch 32. The CPU engine has one thread. */
  timings: { members: number; engineMs: number; cpuEngineMs: number }[];
}

const TOLERANCE = 1e-3;

const CHECKED: Record<string, Network> = {
  'perceptron, binary': TYPICAL_NETWORKS.perceptron,
  'modular, regression': TYPICAL_NETWORKS.modular,
  'LSTM, ordinal': TYPICAL_NETWORKS.lstm,
  'LSTM, CORAL': { inputs: 3, body: { type: 'lstm', hidden: [5], steps: 4 }, head: { type: 'coral', classes: 5 } },
  'perceptron, listwise': {
    inputs: 3,
    body: { type: 'perceptron', hidden: [7], activation: 'relu' },
    head: { type: 'listwise', listSize: 5 },
  },
};

/** Trains the same members on `engine` and on the CPU engine, and times populations of each of the given sizes. */
export async function selfTest(engine: Engine, populations = [1, 9, 90]): Promise<SelfTestReport> {
  const agreement = [];
  for (const [name, network] of Object.entries(CHECKED)) {
    // Two batches an epoch, the second one short.
    const member = syntheticMember(network, 45, { epochs: 25, l2: 1e-3, clipNorm: 0.5, keep: 'last' });
    const gaps = await compareWithCpu(engine, [{ ...member, validation: syntheticSamples(network, 20, 2) }]);
    agreement.push({ network: name, ...gaps, passed: Math.max(gaps.lossGap, gaps.predictionGap) <= TOLERANCE });
  }
  const timings = [];
  for (const members of populations) {
    timings.push({ members, engineMs: await stepMs(engine, members), cpuEngineMs: await stepMs(cpuEngine(), members) });
  }
  return { passed: agreement.every(({ passed }) => passed), tolerance: TOLERANCE, agreement, timings };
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
  const updates = 8;
  const members = range(0, count).map((seed) =>
    syntheticMember(TYPICAL_NETWORKS.lstm, 32 * updates, { epochs: 1 }, seed),
  );
  let fastest = Infinity;
  // The first run also pays for compiling kernels and growing memory pools.
  for (let run = 0; run < 2; run++) {
    const start = performance.now();
    await trainPopulation(engine, members);
    fastest = Math.min(fastest, performance.now() - start);
  }
  return fastest / updates;
}
