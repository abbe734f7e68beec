import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { trainPopulation, type Engine, type Member } from '@leadline/neural';
import { provide, python } from '@leadline/testing';

/** Milliseconds of CPU time for one update of all the members: the fastest of several whole fits, set-up included. */
export async function updateMilliseconds(engine: Engine, members: Member[], repeats = 5): Promise<number> {
  let fastest = Infinity;
  for (let repeat = 0; repeat < repeats; repeat++) {
    const before = process.cpuUsage();
    await trainPopulation(engine, members);
    const { user, system } = process.cpuUsage(before);
    fastest = Math.min(fastest, (user + system) / 1000);
  }
  return fastest / updateCount(members[0]);
}

export function updateCount({ train, training }: Member): number {
  return training.epochs * Math.ceil(train.rows.length / training.batchSize);
}

/** Milliseconds of CPU time for one step in PyTorch and in JAX, and for JAX's compiling. */
type PeerTimes = Record<'torch' | 'jax' | 'compile', number>;

export function timePeers(member: Member): PeerTimes {
  provide('bench-peers');
  const [times] = python(new URL('peers/neural.py', import.meta.url), [member], 'bench-peers') as PeerTimes[];
  return times;
}

export async function inNeuralProcess(parameters: string[], env: Record<string, string> = {}): Promise<unknown> {
  const command = ['--import', 'tsx', fileURLToPath(new URL('neural-process.ts', import.meta.url)), ...parameters];
  const { stdout } = await promisify(execFile)(process.execPath, command, { env: { ...process.env, ...env } });
  return JSON.parse(stdout);
}
