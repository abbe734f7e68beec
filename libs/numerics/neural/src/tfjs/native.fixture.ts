// Runs in a process of its own, which can preload libtensorflow's C++ library, and prints what it measured.
import { messageOf } from '@leadline/domain';
import type { DataStorage } from '@tensorflow/tfjs-core';
import { range } from '../layout';
import type { Member, Network } from '../network';
import { NETWORKS } from '../reference.fixture';
import { compareWithCpu, selfTest } from '../self-test';
import { syntheticMember, syntheticSamples, TYPICAL_NETWORKS } from '../synthetic';
import { trainPopulation } from '../train';
import { cudaEngine } from './cuda-engine';
import { loadTensorflow } from './tensorflow';

const engine = await cudaEngine({ allowCpu: true });
const { tf } = loadTensorflow();
const backend = tf.backend() as unknown as {
  readSync(id: object): unknown;
  getNumOfTFTensors(): number;
  tensorMap: DataStorage<{ id: number }>;
};

/** Members as refits give them: one table of features, but their own lengths, settings and ends. */
function refits(network: Network): Member[] {
  const { features, rows, targets } = syntheticSamples(network, 150, 1, (at) => Number(at(0) + at(1) > 0));
  const span = (start: number, end: number) => ({
    features,
    rows: rows.slice(start, end),
    targets: targets.slice(start, end),
  });
  const training = { epochs: 6, batchSize: 18, learningRate: 0.02 };
  const plateau = { patience: 1, factor: 0.5, minimum: 0 };
  return [
    { training: { ...training, l2: 0.01 }, train: span(0, 57), validation: span(6, 150) },
    { training: { ...training, epochs: 2, clipNorm: 0.05 }, train: span(0, 6) },
    {
      training: { ...training, patience: 2, plateau },
      train: span(30, 51),
      validation: syntheticSamples(network, 9, 2),
    },
  ].map((member, seed) => ({ ...member, network, seed }));
}

async function leaks() {
  const counts = () => [engine.tensorCount(), backend.getNumOfTFTensors()];
  const before = counts();
  for (const fit of range(0, 50)) {
    const network = NETWORKS[fit % NETWORKS.length];
    const member = syntheticMember(network, 6, { epochs: 1 });
    const members = [member, { ...member, training: { ...member.training, epochs: 2 }, validation: member.train }];
    let asked = 0;
    await trainPopulation(engine, members, { shouldStop: () => fit % 10 === 0 && asked++ > fit / 10 }).catch(
      (error) => {
        if (error.name !== 'TrainingStopped') throw error;
      },
    );
  }
  return { before, after: counts() };
}

async function readbacks(batches: number) {
  const { readSync } = backend;
  let count = 0;
  backend.readSync = (id) => (count++, readSync.call(backend, id));
  const members = NETWORKS.slice(-6).map((network) =>
    syntheticMember(network, 3 * batches, { epochs: 1, batchSize: 3 }),
  );
  await trainPopulation(engine, members);
  backend.readSync = readSync;
  return count;
}

async function memoryUse(budget: number) {
  const member = syntheticMember(TYPICAL_NETWORKS.lstm, 64, { epochs: 1, batchSize: 64 });
  const members = range(0, 5).map((seed) => ({
    ...member,
    seed,
    validation: syntheticSamples(member.network, 128, 1),
  }));
  const limited = await cudaEngine({ allowCpu: true, memoryBytes: budget });
  const { peakBytes } = await tf.profile(async () => void (await trainPopulation(limited, members)));
  return { budget, peakBytes, cohorts: limited.partition(members).length };
}

async function divergence() {
  const calm = syntheticMember(TYPICAL_NETWORKS.modular, 40);
  const wild = { ...calm, training: { ...calm.training, learningRate: 1e30 } };
  return (await trainPopulation(engine, [wild, calm])).map(({ status }) => status);
}

/** The addon complains of a handle that it never gave out, which shows that it was asked to free it. */
async function freeWrappedHandle() {
  const tensor = tf.scalar(1);
  backend.tensorMap.get(tensor.dataId).id = -7;
  tensor.dispose();
}

const mixed = [NETWORKS.at(-1)!, NETWORKS.at(-3)!, NETWORKS.at(-11)!].flatMap(refits);
const measured = {
  device: engine.device,
  isGpu: engine.isGpu,
  withoutCpu: await cudaEngine({ allowCpu: false }).then(() => 'started', messageOf),
  selfTest: await selfTest(engine, [2]),
  mixed: { cohorts: engine.partition(mixed).length, ...(await compareWithCpu(engine, mixed)) },
  leaks: await leaks(),
  readbacks: [await readbacks(1), await readbacks(5)],
  memory: await memoryUse(2e7),
  divergence: await divergence(),
  wrappedHandle: await freeWrappedHandle().catch(messageOf),
};
export type Measured = typeof measured;
console.log(JSON.stringify(measured));
