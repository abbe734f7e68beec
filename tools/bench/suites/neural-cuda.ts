import { provideTensorflow, tensorflowEnv } from '@leadline/testing';
import { inNeuralProcess } from '../neural-timing';
import type { Suite } from '../suite';

const measure: Suite = async () => {
  provideTensorflow();
  const measured = await inNeuralProcess(['cuda'], tensorflowEnv());
  const { device, milliseconds } = measured as { device: string; milliseconds: number[] };
  return {
    title: `CUDA engine on ${device}: milliseconds of CPU time for one step of all the 2x8 LSTMs, on one thread`,
    head: ['1 network', '9 networks', '90 networks', '90 against 1'],
    rows: [[...milliseconds.map((time) => time.toFixed(1)), `${(milliseconds[2] / milliseconds[0]).toFixed(2)}x`]],
  };
};
export default measure;
