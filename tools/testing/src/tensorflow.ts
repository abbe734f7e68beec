import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { environmentPath, provide, ROOT } from './environments';

const FILES = ['.npmrc', 'package.json', 'package-lock.json', 'build-addon.sh'];
const SOURCE = join(ROOT, 'infra', 'cuda');
const INSTALL = join(ROOT, '.cache', 'cuda');

/** Exists once `provideTensorflow` has run: give it to `lacks`. */
export const TENSORFLOW_ADDON = join(INSTALL, 'node_modules/@tensorflow/tfjs-node-gpu/lib/napi-v8/tfjs_binding.node');

/** Installs `infra/cuda` under `.cache` and builds its real addon against a libtensorflow for CPUs, unless up to date. */
export function provideTensorflow(): void {
  provide('tensorflow');
  const hash = createHash('sha256');
  for (const file of FILES) hash.update(readFileSync(join(SOURCE, file)));
  const stamp = join(INSTALL, 'node_modules', `.built-${hash.digest('hex')}`);
  if (existsSync(stamp)) return;

  for (const file of FILES) cpSync(join(SOURCE, file), join(INSTALL, file));
  const run = (program: string, ...parameters: string[]): unknown =>
    execFileSync(program, parameters, { cwd: INSTALL, stdio: ['ignore', 'ignore', 'inherit'] });
  run('npm', 'ci', '--prefix', '.', '--loglevel=error');
  run('sh', 'build-addon.sh', environmentPath('tensorflow'));
  writeFileSync(stamp, '');
}

/** What to add to a child process's environment so that `cudaEngine({ allowCpu: true })` works in it. */
export function tensorflowEnv(): Record<string, string> {
  return {
    LEADLINE_CUDA_DIR: INSTALL,
    // Node would load the system's C++ library first, and libtensorflow needs the newer one that came with it.
    LD_PRELOAD: environmentPath('tensorflow', 'lib', 'libstdc++.so.6'),
    TF_CPP_MIN_LOG_LEVEL: '2',
    TF_NUM_INTRAOP_THREADS: '1',
    TF_NUM_INTEROP_THREADS: '1',
  };
}
