import { cpuEngine, syntheticMember, TYPICAL_NETWORKS, type Member, type Network } from '@leadline/neural';
import { provide, python } from '@leadline/testing';
import { updateMilliseconds } from '../neural-timing';
import type { Suite } from '../suite';

const { lstm, modular, perceptron } = TYPICAL_NETWORKS;
const lstmOf = (inputs: number, hidden: number[], steps: number): Network => ({
  ...lstm,
  inputs,
  body: { type: 'lstm', hidden, steps },
});
const job = (network: Network, batchSize: number, batches: number, epochs: number): Member =>
  syntheticMember(network, batchSize * batches, { batchSize, epochs });

const JOBS: Record<string, Member> = {
  'LSTM 2x8, 21 steps, batch 32': job(lstm, 32, 100, 10),
  'Perceptron 12-11-1, batch 256': job(perceptron, 256, 64, 100),
  'Modular, two 4x4 branches, batch 32': job(modular, 32, 100, 100),
  'Logit of 3 inputs, batch 128': job(
    { ...perceptron, inputs: 3, body: { type: 'perceptron', hidden: [] } },
    128,
    100,
    100,
  ),
  'LSTM 2x8, 10 inputs, 63 steps, batch 128': job(lstmOf(10, [8, 8], 63), 128, 20, 3),
  'Perceptron 50-128-64-1, batch 256': job(
    { ...perceptron, inputs: 50, body: { type: 'perceptron', hidden: [128, 64] } },
    256,
    32,
    6,
  ),
  'LSTM 2x64, 21 steps, batch 32': job(lstmOf(1, [64, 64], 21), 32, 20, 2),
};

const measure: Suite = async () => {
  provide('bench-peers');
  const rows = [];
  for (const [name, member] of Object.entries(JOBS)) {
    const ours = await updateMilliseconds(cpuEngine(), [member]);
    const [{ torch, jax, compile }] = python(
      new URL('../peers/neural.py', import.meta.url),
      [member],
      'bench-peers',
    ) as Record<'torch' | 'jax' | 'compile', number>[];
    const micro = (milliseconds: number): string => (1000 * milliseconds).toFixed(1);
    const ratio = (theirs: number): string => `${(theirs / ours).toFixed(2)}x`;
    rows.push([name, micro(ours), micro(torch), ratio(torch), micro(jax), ratio(jax), (compile / 1000).toFixed(1)]);
  }
  return {
    title: 'Networks: microseconds of CPU time for one training step, on one thread',
    head: ['Network', 'Leadline', 'PyTorch', 'Speed-up', 'Jitted JAX', 'Speed-up', 'JAX compile (s)'],
    rows,
  };
};
export default measure;
