import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

/** Programs from conda-forge that tests and benchmarks use, by the folder under `.cache` that holds them. */
export const ENVIRONMENTS = {
  servers: ['postgresql', 'redis-server'],
  peers: ['python=3.12', 'hmmlearn', 'statsmodels', 'scikit-learn', 'cvxpy'],
  'bench-peers': [
    'python=3.12',
    'hmmlearn',
    'statsmodels',
    'scikit-learn',
    'cvxpy',
    'pytorch-cpu',
    'jaxlib=*=cpu*',
    'jax',
  ],
  vectorbt: ['python=3.13', 'vectorbt'],
  tensorflow: ['libtensorflow=2.19.1=cpu*'],
  deployment: ['kubernetes-server=1.34', 'kubernetes-client=1.34', 'etcd', 'kubernetes-helm=4', 'docker-compose'],
  node22: ['nodejs=22'],
  node24: ['nodejs=24'],
};
export type Environment = keyof typeof ENVIRONMENTS;

export function environmentPath(name: Environment, ...parts: string[]): string {
  return join(ROOT, '.cache', name, ...parts);
}

/** Installs the environment with micromamba, unless it is there already. */
export function provide(name: Environment): void {
  if (existsSync(environmentPath(name, 'conda-meta', 'history'))) return;
  const create = ['create', '--yes', '--quiet', '--prefix', environmentPath(name), '--channel', 'conda-forge'];
  execFileSync('micromamba', [...create, ...ENVIRONMENTS[name]], { stdio: ['ignore', 'ignore', 'inherit'] });
}
