// Runs in a process of its own, which can preload libtensorflow's C++ library, and prints what it measured.
import { errorMessage } from '@leadline/domain';
import { range } from '../layout';
import type { Member, Network } from '../network';
import { compareWithCpu, fiftySteps } from '../self-test';
import { EVERY_KIND, syntheticMember, syntheticSamples, TYPICAL_NETWORKS } from '../synthetic';
import { trainPopulation } from '../train';
import { loadTensorflow } from '../xla/tensorflow';
import { cudaEngine } from './cuda-engine';

const engine = await cudaEngine({ allowCpu: true });
const { tf } = loadTensorflow();

async function agreement() {
  const gaps: Record<string, number> = {};
  for (const [name, network] of Object.entries(EVERY_KIND)) {
    gaps[name] = Math.max(...Object.values(await compareWithCpu(engine, [fiftySteps(network)])));
  }
  return gaps;
}

/** Members as refits and searches give them, with their own inputs, lengths, settings and ends. */
function refits(body: Network['body']): Member[] {
  const training = { epochs: 6, batchSize: 18, learningRate: 0.02 };
  const plateau = { patience: 1, factor: 0.5, minimum: 0 };
  const settings = [
    { ...training, l2: 0.01 },
    { ...training, epochs: 2, clipNorm: 0.05 },
    { ...training, patience: 2, plateau },
  ];
  return range(0, 5).map((seed) => {
    const head = { type: 'coral' as const, classes: 3, thresholdWeights: [1, 1 + seed], classWeights: [1, 2, seed] };
    const network = { inputs: 1 + (seed % 3), body, head };
    const { features, rows, targets } = syntheticSamples(network, 150, seed);
    // No sample reads the first row, so it may be missing.
    features.fill(NaN, 0, network.inputs);
    const span = (start: number, end: number) => ({
      features,
      rows: rows.slice(start, end),
      targets: targets.slice(start, end),
    });
    const validation = [span(90, 150), undefined, syntheticSamples(network, 9, 2)][seed % 3];
    return { network, training: settings[seed % 3], train: span(1, 7 + 17 * seed), validation, seed };
  });
}

async function mixed(members: Member[], memoryBytes?: number) {
  const own = await cudaEngine({ allowCpu: true, memoryBytes });
  const gaps = await compareWithCpu(own, members);
  return { cohorts: own.partition(members).length, compilations: own.compilations(), ...gaps };
}

/** Each job has more samples than the last, as in a walk forward, and every tenth is cancelled. */
async function manyJobs() {
  const counts = () => [engine.tensorCount(), tf.memory().numTensors];
  const [before, compiled] = [counts(), engine.compilations()];
  const resident = [];
  for (const job of range(0, 200)) {
    const member = syntheticMember(TYPICAL_NETWORKS.modular, 40 + 5 * job, { epochs: 2 });
    let asked = 0;
    const shouldStop = () => job % 10 === 0 && asked++ > 1;
    await trainPopulation(engine, [member, { ...member, seed: 2 }], { shouldStop }).catch((error) => {
      if (error.name !== 'TrainingStopped') throw error;
    });
    if (job % 50 !== 49) continue;
    gc!();
    resident.push(process.memoryUsage.rss() / 2 ** 20);
  }
  return { before, after: counts(), compilations: engine.compilations() - compiled, resident };
}

async function divergence() {
  const calm = syntheticMember(TYPICAL_NETWORKS.modular, 40);
  const wild = { ...calm, training: { ...calm.training, learningRate: 1e30 } };
  return (await trainPopulation(engine, [wild, calm])).map(({ status }) => status);
}

const measured = {
  device: engine.device,
  isGpu: engine.isGpu,
  withoutCpu: await cudaEngine({ allowCpu: false }).then(() => 'started', errorMessage),
  agreement: await agreement(),
  together: await mixed(refits({ type: 'lstm', hidden: [3], steps: 4 })),
  // So little memory leaves fewer lanes than members, which then take turns.
  inTurns: await mixed(refits({ type: 'modular', topology: 3, hidden: [3, 2] }), 140_000),
  manyJobs: await manyJobs(),
  divergence: await divergence(),
};
export type Measured = typeof measured;
console.log(JSON.stringify(measured));
