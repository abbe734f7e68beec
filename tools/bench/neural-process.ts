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
import { updateMilliseconds } from './neural-timing';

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

async function cudaSteps(): Promise<object> {
  const engine = await cudaEngine({ allowCpu: true });
  const milliseconds = [];
  for (const length of [1, 9, 90]) {
    const members = Array.from({ length }, (_, seed) => syntheticMember(lstm, 320, { epochs: 1 }, seed));
    milliseconds.push(await updateMilliseconds(engine, members));
  }
  return { device: engine.device, milliseconds };
}

async function trainShare(members: Member[], part: number, parts: number): Promise<object> {
  const share = members.filter((_, index) => index % parts === part);
  const [before, start] = [process.cpuUsage(), performance.now()];
  await trainPopulation(cpuEngine(), share);
  const { user, system } = process.cpuUsage(before);
  return { wall: (performance.now() - start) / 1000, cpu: (user + system) / 1e6 };
}

const [job, part, parts] = process.argv.slice(2);
const measured =
  job === 'cuda' ? cudaSteps() : trainShare(job === 'shared' ? shared() : perIndex(), Number(part), Number(parts));
console.log(JSON.stringify(await measured));
