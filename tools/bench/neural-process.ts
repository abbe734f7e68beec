// Runs one part of the population benchmarks in a process of its own, and prints what it measured.
import {
  cpuEngine,
  cudaEngine,
  syntheticMember,
  syntheticSamples,
  trainPopulation,
  TYPICAL_NETWORKS,
  type Member,
  type Network,
} from '@leadline/neural';
import { writePrograms } from './gpu-programs';
import { STEP_JOBS } from './neural-jobs';
import { updateCount, updateMilliseconds } from './neural-timing';

const { lstm } = TYPICAL_NETWORKS;

function perIndex(): Member[] {
  const validation = syntheticSamples(lstm, 500, 0);
  return Array.from({ length: 9 }, (_, seed) => ({
    ...syntheticMember(lstm, 3250, { epochs: 100 }, seed),
    validation,
  }));
}

/** Nine assets, with 252 more days at each refit, up to 6,000. The last 252 validate. */
function shared(): Member[] {
  const network: Network = { ...lstm, inputs: 2, head: { type: 'coral', classes: 9 } };
  const { train: all, training } = syntheticMember(network, 9 * 6000, { epochs: 8 });
  const days = (from: number, to: number): Member['train'] => ({
    features: all.features,
    rows: all.rows.subarray(9 * from, 9 * to),
    targets: all.targets?.subarray(9 * from, 9 * to),
  });
  return Array.from({ length: 3 * 17 }, (_, seed) => {
    const end = 6000 - 252 * Math.floor(seed / 3);
    return { network, training, train: days(0, end - 252), validation: days(end - 252, end), seed };
  });
}

/** Milliseconds of CPU time: for one step of all of a job's networks on each engine, and for the CUDA engine's compiling. */
export type CudaTimes = Record<string, { cuda: number; cpu: number; compile: number }>;

async function cudaSteps(): Promise<CudaTimes> {
  const engine = await cudaEngine({ allowCpu: true });
  const population = (length: number): Member[] =>
    Array.from({ length }, (_, seed) => syntheticMember(lstm, 640, { epochs: 1 }, seed));
  const jobs: [string, Member[]][] = [
    ...Object.entries(STEP_JOBS).map(([name, member]): [string, Member[]] => [name, [member]]),
    ...[9, 90].map((length): [string, Member[]] => [`${length} LSTMs of 2x8`, population(length)]),
  ];
  const times: CudaTimes = {};
  for (const [name, members] of jobs) {
    const first = await updateMilliseconds(engine, members, 1);
    const cuda = await updateMilliseconds(engine, members);
    const compile = (first - cuda) * updateCount(members[0]);
    times[name] = { cuda, cpu: await updateMilliseconds(cpuEngine(), members), compile };
  }
  return times;
}

async function trainShare(members: Member[], part: number, parts: number): Promise<object> {
  const share = members.filter((_, index) => index % parts === part);
  const [before, start] = [process.cpuUsage(), performance.now()];
  await trainPopulation(cpuEngine(), share);
  const { user, system } = process.cpuUsage(before);
  return { wall: (performance.now() - start) / 1000, cpu: (user + system) / 1e6 };
}

const [job, ...parameters] = process.argv.slice(2);
const [part, parts] = parameters.map(Number);
const JOBS: Record<string, () => Promise<object>> = {
  cuda: cudaSteps,
  programs: () => writePrograms(parameters[0]),
  shared: () => trainShare(shared(), part, parts),
  'per-index': () => trainShare(perIndex(), part, parts),
};
console.log(JSON.stringify(await JOBS[job]()));
