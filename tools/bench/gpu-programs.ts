// Writes the CUDA engine's programs into a folder, with their inputs and what the CPU engine makes of the same epoch.
import { copyFileSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  cpuEngine,
  EVERY_KIND,
  exportEpoch,
  syntheticMember,
  syntheticSamples,
  trainPopulation,
  TYPICAL_NETWORKS,
  type Member,
  type Network,
} from '@leadline/neural';
import { STEP_JOBS } from './neural-jobs';
import { range } from './suite';

/** The distinct members of a job. The runner repeats them to fill the lanes, which keeps the folder small. */
const DISTINCT = 2;
const BATCHES = 50;

interface Job {
  name: string;
  network: Network;
  batchSize: number;
  /** `unroll` is the steps in a round of an LSTM's time loop. By default it is what the engine uses on a GPU. */
  programs: { lanes: number; unroll?: number }[];
}

function stepJob(name: string, lanes: number[]): Job {
  const { network, training } = STEP_JOBS[name];
  return { name, network, batchSize: training.batchSize, programs: lanes.map((count) => ({ lanes: count })) };
}

const JOBS: Job[] = [
  {
    name: 'LSTM 2x8, 21 steps, batch 32',
    network: TYPICAL_NETWORKS.lstm,
    batchSize: 32,
    programs: [1, 16, 64, 256, 1024, 4096].flatMap((lanes) => [1, 21].map((unroll) => ({ lanes, unroll }))),
  },
  stepJob('LSTM 2x64, 21 steps, batch 32', [1, 64]),
  stepJob('Perceptron 12-11-1, batch 256', [1, 1024]),
  stepJob('Perceptron 50-128-64-1, batch 256', [1, 64]),
  ...Object.entries(EVERY_KIND).map(([name, network]) => ({ name, network, batchSize: 30, programs: [{ lanes: 2 }] })),
];

function distinctMembers({ network, batchSize }: Job): Member[] {
  const training = { epochs: 1, batchSize, l2: 1e-3, clipNorm: 1, learningRate: 0.003 };
  return range(DISTINCT).map((seed) => ({
    ...syntheticMember(network, batchSize * BATCHES, training, seed),
    validation: syntheticSamples(network, batchSize, seed),
  }));
}

/** Writes a job's files, and returns its entry in the folder's index. */
async function writeJob(folder: string, job: Job): Promise<object> {
  const save = (name: string, content: string | NodeJS.ArrayBufferView): string => {
    const file = `${job.name.replaceAll(/\W+/g, '-')}.${name}`;
    writeFileSync(join(folder, file), content);
    return file;
  };
  const members = distinctMembers(job);
  const [{ train, validation }] = members;
  const rows = (DISTINCT * (train.features.length + (validation?.features.length ?? 0))) / job.network.inputs;
  const capacity = BATCHES + 1;

  const programs = [];
  for (const form of job.programs) {
    const sizes = { ...form, capacity, rows: rows * Math.ceil(form.lanes / DISTINCT) };
    const { shape, program } = await exportEpoch(members.slice(0, 1), sizes);
    const { lanes, unroll } = shape;
    programs.push({ lanes, unroll, file: save(`${lanes}.${unroll}.mlir`, program.text) });
  }
  const { program, inputs } = await exportEpoch(members, { lanes: DISTINCT, capacity, rows });
  const trained = await trainPopulation(cpuEngine(), members);
  return {
    ...job,
    batches: BATCHES,
    programs,
    inputs: Object.entries(inputs).map(([name, values], at) => ({
      name,
      ...program.inputs[at],
      file: save(name, values),
    })),
    expected: {
      weights: save('expected', Float32Array.from(trained.flatMap(({ weights }) => [...weights]))),
      trainingLoss: trained.map(({ curves }) => curves.training[0]),
      validationLoss: trained.map(({ curves }) => curves.validation[0]),
    },
  };
}

export async function writePrograms(folder: string): Promise<{ programs: number; bytes: number }> {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const index = [];
  for (const job of JOBS) index.push(await writeJob(folder, job));
  writeFileSync(join(folder, 'jobs.json'), JSON.stringify(index));
  for (const script of ['run_programs.py', 'gpu_peers.py']) {
    copyFileSync(new URL(`peers/${script}`, import.meta.url), join(folder, script));
  }
  return {
    programs: JOBS.flatMap(({ programs }) => programs).length,
    bytes: readdirSync(folder).reduce((sum, file) => sum + statSync(join(folder, file)).size, 0),
  };
}
