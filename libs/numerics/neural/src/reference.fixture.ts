import { seededRandom } from '@leadline/domain';
import { computeLayout } from './layout';
import type { Body, Head, Network, Samples } from './network';

const BODIES: Body[] = [
  { type: 'perceptron', hidden: [] },
  { type: 'perceptron', hidden: [11] },
  { type: 'perceptron', hidden: [5, 2], activation: 'relu' },
  { type: 'perceptron', hidden: [1, 6], activation: 'sigmoid' },
  ...([1, 2, 3, 4] as const).flatMap((topology) =>
    [[3], [3, 2], [2, 5, 1], [3, 2, 2, 3]].map((hidden) => ({ type: 'modular' as const, topology, hidden })),
  ),
  { type: 'lstm', hidden: [1], steps: 1 },
  { type: 'lstm', hidden: [3], steps: 4 },
  { type: 'lstm', hidden: [5, 2], steps: 3 },
  { type: 'lstm', hidden: [2, 4, 3], steps: 2 },
];

const HEADS: Head[] = [
  { type: 'regression' },
  { type: 'binary', classWeights: [0.5, 3] },
  { type: 'ordinal', classes: 7, thresholdWeights: [1, 2, 3, 4, 5, 6] },
  { type: 'coral', classes: 4, thresholdWeights: [2, 0, 1], classWeights: [1, 2, 0.5, 1] },
  { type: 'coral', classes: 2 },
  { type: 'listwise', listSize: 3 },
];

/** Every body with some head, and every head with each type of body. Few widths are a multiple of four. */
export const NETWORKS: Network[] = [
  ...BODIES.map((body, index) => ({ inputs: 1 + (index % 5), body, head: HEADS[index % HEADS.length] })),
  ...[BODIES[1], BODIES[17], BODIES[22]].flatMap((body) => HEADS.map((head) => ({ inputs: 3, body, head }))),
];

export function randomWeights(network: Network, seed = 1, scale = 0.6) {
  const random = seededRandom(seed);
  return Float32Array.from({ length: computeLayout(network).size }, () => scale * random.normal());
}

export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>) {
  if (a.length !== b.length) return Infinity;
  return Math.max(...Array.from(a, (value, index) => Math.abs(value - b[index])));
}

const sigmoid = (x: number) => 1 / (1 + Math.exp(-x));
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const ACTIVATIONS = { tanh: Math.tanh, sigmoid, relu: (x: number) => Math.max(0, x) };

/** The networks as the docs define them, in double precision, sharing no code with the engines. */
export function referenceOutputs({ inputs, body, head }: Network, weights: ArrayLike<number>, samples: Samples) {
  return Array.from(samples.rows, (row) => {
    let taken = 0;
    const nextLayer = (width: number, outputs: number) => {
      const start = taken;
      taken += (width + 1) * outputs;
      return (x: number[]) => {
        const sums = Array<number>(outputs).fill(0);
        for (let i = 0; i <= width; i++) {
          for (let j = 0; j < outputs; j++) sums[j] += (x[i] ?? 1) * weights[start + i * outputs + j];
        }
        return sums;
      };
    };
    const dense = (x: number[], outputs: number) => nextLayer(x.length, outputs)(x);
    const featuresAt = (at: number) => [...samples.features.subarray(at * inputs, (at + 1) * inputs)];

    let last = featuresAt(row);
    if (body.type === 'lstm') {
      let sequence = Array.from({ length: body.steps }, (_, step) => featuresAt(row - body.steps + 1 + step));
      for (const units of body.hidden) {
        const sumGates = nextLayer(sequence[0].length + units, 4 * units);
        let state = Array<number>(units).fill(0);
        let cell = state;
        sequence = sequence.map((x) => {
          const z = sumGates([...x, ...state]);
          cell = cell.map((old, u) => sigmoid(z[u]) * Math.tanh(z[2 * units + u]) + sigmoid(z[units + u]) * old);
          return (state = cell.map((value, u) => sigmoid(z[3 * units + u]) * Math.tanh(value)));
        });
        last = state;
      }
    } else {
      const hidden = (x: number[], units: number) => dense(x, units).map(ACTIVATIONS[body.activation ?? 'tanh']);
      if (body.type === 'perceptron') last = body.hidden.reduce(hidden, last);
      else {
        let branches = [last, last];
        const levels = body.hidden.map((units, depth) => {
          const crossed = body.topology === 4 && depth > 0;
          return (branches = branches.map((own) => hidden(crossed ? branches.flat() : own, units))).flat();
        });
        last = [...(body.topology >= 3 ? levels.flat() : branches.flat()), ...(body.topology >= 2 ? last : [])];
      }
    }

    if (head.type === 'regression' || head.type === 'listwise') return dense(last, 1);
    const logits = dense(last, head.type === 'ordinal' ? head.classes - 1 : 1);
    while (taken < weights.length) logits.push(logits.at(-1)! - Math.log(1 + Math.exp(weights[taken++])));
    return logits.map(sigmoid);
  });
}

export function referenceLoss(network: Network, weights: ArrayLike<number>, samples: Samples) {
  const { head } = network;
  const outputs = referenceOutputs(network, weights, samples);
  const targets = [...samples.targets!];
  const losses = targets.map((target, sample) => {
    if (head.type === 'regression') return (outputs[sample][0] - target) ** 2;
    if (head.type === 'listwise') {
      const first = sample - (sample % head.listSize);
      const share = (all: number[]) =>
        Math.exp(all[sample]) / sum(all.slice(first, first + head.listSize).map(Math.exp));
      return -head.listSize * share(targets) * Math.log(share(outputs.flat()));
    }
    const thresholdWeights = head.type === 'binary' ? undefined : head.thresholdWeights;
    const each = outputs[sample].map((p, k) => -(thresholdWeights?.[k] ?? 1) * Math.log(target > k ? p : 1 - p));
    return ((head.classWeights?.[target] ?? 1) * sum(each)) / each.length;
  });
  return sum(losses) / losses.length;
}
