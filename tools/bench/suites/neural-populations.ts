import { inNeuralProcess } from '../neural-timing';
import type { Suite } from '../suite';

const JOBS = {
  'per-index': 'Nine 2x8 LSTMs, 3,250 samples, 100 epochs',
  shared: 'One 2x8 LSTM for nine assets, 17 refits x 3 seeds, 8 epochs',
};

/** The members are dealt to one process for each core, and the slowest process counts. */
async function seconds(job: string, cores: number): Promise<{ wall: number; cpu: number }> {
  const runs = Array.from({ length: cores }, (_, part) => inNeuralProcess([job, String(part), String(cores)]));
  const parts = (await Promise.all(runs)) as { wall: number; cpu: number }[];
  return { wall: Math.max(...parts.map(({ wall }) => wall)), cpu: Math.max(...parts.map(({ cpu }) => cpu)) };
}

const measure: Suite = async () => {
  const rows = [];
  for (const [job, name] of Object.entries(JOBS)) {
    const [one, two] = [await seconds(job, 1), await seconds(job, 2)];
    const cells = (['cpu', 'wall'] as const).flatMap((clock) => [
      one[clock].toFixed(1),
      two[clock].toFixed(1),
      `${(one[clock] / two[clock]).toFixed(2)}x`,
    ]);
    rows.push([name, ...cells]);
  }
  return {
    title: 'Populations on the CPU engine: seconds, with validation after each epoch',
    head: ['Population', 'CPU, one core', 'CPU, busier of two', 'Gain', 'Wall, one core', 'Wall, two', 'Gain'],
    rows,
  };
};
export default measure;
