import { execFileSync } from 'node:child_process';
import { environmentPath, type Environment } from './environments';

export const PYTHON = environmentPath('peers', 'bin', 'python');

/** Runs a reference implementation on one thread: JSON on its standard input, JSON from its standard output. */
export function python(script: string | URL, input: unknown, environment: Environment = 'peers'): unknown {
  // Some machines pin OpenBLAS to an old kernel, which would handicap the peer.
  const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...inherited } = process.env;
  const env = environment === 'bench-peers' ? inherited : process.env;
  const output = execFileSync(
    environmentPath(environment, 'bin', 'python'),
    [script instanceof URL ? script.pathname : script],
    {
      input: JSON.stringify(input, (_, value: unknown) =>
        ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value,
      ),
      env: { ...env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1', MKL_NUM_THREADS: '1' },
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    },
  );
  return JSON.parse(output);
}
