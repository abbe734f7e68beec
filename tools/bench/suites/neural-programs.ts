import { join } from 'node:path';
import { provideTensorflow, ROOT, tensorflowEnv } from '@leadline/testing';
import { inNeuralProcess } from '../neural-timing';
import type { Suite } from '../suite';

const measure: Suite = async () => {
  provideTensorflow();
  const folder = join(ROOT, '.cache', 'gpu-programs');
  const { programs, bytes } = (await inNeuralProcess(['programs', folder], tensorflowEnv())) as Record<string, number>;
  return {
    title: "The CUDA engine's programs: copy the folder to a machine with JAX, and run run_programs.py there",
    head: ['Folder', 'Programs', 'MB'],
    rows: [[folder, String(programs), (bytes / 1e6).toFixed(1)]],
  };
};
export default measure;
