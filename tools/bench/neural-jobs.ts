import { syntheticMember, TYPICAL_NETWORKS, type Member, type Network } from '@leadline/neural';

const { lstm, modular, perceptron } = TYPICAL_NETWORKS;
const stackedLstm = (inputs: number, hidden: number[], steps: number): Network => ({
  ...lstm,
  inputs,
  body: { type: 'lstm', hidden, steps },
});
const job = (network: Network, batchSize: number, batches: number, epochs: number): Member =>
  syntheticMember(network, batchSize * batches, { batchSize, epochs });

/** The networks whose single steps are timed, on both engines and in the peers. */
export const STEP_JOBS: Record<string, Member> = {
  'LSTM 2x8, 21 steps, batch 32': job(lstm, 32, 100, 10),
  'Perceptron 12-11-1, batch 256': job(perceptron, 256, 64, 100),
  'Modular, two 4x4 branches, batch 32': job(modular, 32, 100, 100),
  'Logit of 3 inputs, batch 128': job(
    { ...perceptron, inputs: 3, body: { type: 'perceptron', hidden: [] } },
    128,
    100,
    100,
  ),
  'LSTM 2x8, 10 inputs, 63 steps, batch 128': job(stackedLstm(10, [8, 8], 63), 128, 20, 3),
  'Perceptron 50-128-64-1, batch 256': job(
    { ...perceptron, inputs: 50, body: { type: 'perceptron', hidden: [128, 64] } },
    256,
    32,
    6,
  ),
  'LSTM 2x64, 21 steps, batch 32': job(stackedLstm(1, [64, 64], 21), 32, 20, 2),
};
