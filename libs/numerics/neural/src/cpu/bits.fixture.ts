// Prints a hash of the weights that some networks train to. Their widths reach every branch of the product kernels.
import { createHash } from 'node:crypto';
import { cpuEngine, EVERY_KIND, syntheticMember, trainPopulation, type Network } from '../index';

const wide: Network[] = [
  { inputs: 37, body: { type: 'lstm', hidden: [33, 19], steps: 5 }, head: { type: 'ordinal', classes: 20 } },
  { inputs: 67, body: { type: 'perceptron', hidden: [35, 70] }, head: { type: 'binary' } },
  { inputs: 16, body: { type: 'modular', topology: 4, hidden: [16, 21] }, head: { type: 'regression' } },
];
const members = [...Object.values(EVERY_KIND), ...wide].map((network) =>
  syntheticMember(network, 300, { batchSize: 141, l2: 1e-3, clipNorm: 0.5 }),
);
const hash = createHash('sha256');
for (const { weights } of await trainPopulation(cpuEngine(), members)) hash.update(weights);
console.log(hash.digest('hex').slice(0, 16));
