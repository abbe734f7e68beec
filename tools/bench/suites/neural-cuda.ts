import { provideTensorflow, tensorflowEnv } from '@leadline/testing';
import { STEP_JOBS } from '../neural-jobs';
import type { CudaTimes } from '../neural-process';
import { inNeuralProcess, timePeers } from '../neural-timing';
import type { Suite } from '../suite';

const measure: Suite = async () => {
  provideTensorflow();
  const times = (await inNeuralProcess(['cuda'], tensorflowEnv())) as CudaTimes;
  const rows = Object.entries(times).map(([name, { cuda, cpu, compile }]) => {
    const micro = (milliseconds: number): string => (1000 * milliseconds).toFixed(1);
    const beside = (other: number): string[] => [micro(other), (cuda / other).toFixed(2)];
    const jax = name in STEP_JOBS ? beside(timePeers(STEP_JOBS[name]).jax) : ['', ''];
    return [name, micro(cuda), (compile / 1000).toFixed(1), ...beside(cpu), ...jax];
  });
  return {
    title: 'The CUDA engine without a GPU: microseconds of CPU time for one step, on one thread',
    head: ['Networks', 'CUDA engine', 'Compile (s)', 'CPU engine', 'Ratio', 'Jitted JAX', 'Ratio'],
    rows,
  };
};
export default measure;
