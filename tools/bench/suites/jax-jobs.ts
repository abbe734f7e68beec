import { mean } from '@leadline/evaluation';
import {
  cpuEngine,
  syntheticSamples,
  trainPopulation,
  TYPICAL_NETWORKS,
  type Network,
  type Samples,
  type Training,
} from '@leadline/neural';
import { provide, python } from '@leadline/testing';
import type { Suite } from '../suite';

/** Each member trains on `train` samples from its `first`, and validates on those that follow. */
interface Job extends Required<Samples> {
  training: Training;
  train: number;
  validation: number;
  members: { network: Network; first: number }[];
}

interface Result {
  seconds: number;
  /** Each member's best validation loss. */
  losses: number[];
}

function nineLstms(): Job {
  const network = TYPICAL_NETWORKS.lstm;
  const [train, validation] = [3264, 512];
  // The row before the window is noise that no network can read.
  const samples = syntheticSamples(network, 9 * (train + validation), 1, (at) =>
    Math.max(0, Math.min(8, Math.round(4 + at(0, 1) + at(0, 5) + 2 * (at(0, 21) || 0)))),
  );
  const members = Array.from({ length: 9 }, (_, index) => ({ network, first: index * (train + validation) }));
  return { ...samples, train, validation, members, training: { epochs: 100, batchSize: 32, learningRate: 0.01 } };
}

function topologySearch(refits: number): Job {
  const { modular } = TYPICAL_NETWORKS;
  const [train, validation, quarter] = [2048, 512, 63];
  const samples = syntheticSamples(
    modular,
    train + validation + refits * quarter,
    1,
    (at) => Math.tanh(at(0)) * at(1) + at(2) / 2 + (at(3, 1) || 0) / 2,
  );
  const shapes = ([1, 2, 3, 4] as const).flatMap((topology) =>
    [1, 2, 3, 4].map((depth) => ({ ...modular.body, topology, hidden: new Array<number>(depth).fill(4) })),
  );
  const members = Array.from({ length: refits }, (_, refit) =>
    shapes.map((body) => ({ network: { ...modular, body }, first: refit * quarter })),
  ).flat();
  const training = { epochs: 100, patience: 10, batchSize: 64, learningRate: 0.01 };
  return { ...samples, train, validation, members, training };
}

async function inLeadline({ features, rows, targets, training, train, validation, members }: Job): Promise<Result> {
  const part = (first: number, count: number): Samples => ({
    features,
    rows: rows.subarray(first, first + count),
    targets: targets.subarray(first, first + count),
  });
  const before = process.cpuUsage();
  const trained = await trainPopulation(
    cpuEngine(),
    members.map(({ network, first }, seed) => ({
      network,
      training,
      train: part(first, train),
      validation: part(first + train, validation),
      seed,
    })),
  );
  const { user, system } = process.cpuUsage(before);
  return { seconds: (user + system) / 1e6, losses: trained.map(({ curves }) => Math.min(...curves.validation)) };
}

const suite: Suite = async () => {
  provide('bench-peers');
  const jobs = {
    'Topology search, 16 networks': topologySearch(1),
    'The same at each of 60 refits': topologySearch(60),
    'Nine 2x8 LSTMs, 100 epochs': nineLstms(),
  };
  const rows = [];
  for (const [name, job] of Object.entries(jobs)) {
    const ours = await inLeadline(job);
    const theirs = python(new URL('../peers/jax_jobs.py', import.meta.url), job, 'bench-peers') as Result;
    rows.push([
      name,
      ...[ours, theirs].map(({ seconds }) => seconds.toPrecision(3)),
      `${(theirs.seconds / ours.seconds).toFixed(1)}x`,
      ...[ours, theirs].map(({ losses }) => mean(losses).toFixed(4)),
    ]);
  }
  return {
    title: 'Whole jobs beside JAX: CPU seconds on one core, compiling included',
    head: ['Job', 'Leadline', 'JAX', 'Speed-up', "Leadline's loss", "JAX's loss"],
    rows,
  };
};
export default suite;
