import { Refusal } from '@leadline/domain';
import { computeLayout } from './layout';
import { listSize, stepCount, type Head, type Member, type Network, type Samples, type Training } from './network';

const MOST_LAYERS = 16;
const MOST_STEPS = 2000;
const MOST_WEIGHTS = 5_000_000;

function demand(holds: boolean, message: string): asserts holds {
  if (!holds) throw new Refusal(message);
}

function demandWhole(name: string, value: number, least: number, most = Infinity): void {
  const bounds = most === Infinity ? `of at least ${least}` : `from ${least} to ${most}`;
  demand(
    Number.isInteger(value) && value >= least && value <= most,
    `${name} must be a whole number ${bounds}, not ${value}`,
  );
}

function demandPositive(name: string, value: number): void {
  demand(Number.isFinite(value) && value > 0, `${name} must be above 0, not ${value}`);
}

function demandLossWeights(name: string, values: number[] | undefined, count: number): void {
  if (!values) return;
  demand(values.length === count, `${name} must list ${count} numbers, not ${values.length}`);
  demand(
    values.every((value) => Number.isFinite(value) && value >= 0) && values.some((value) => value > 0),
    `${name} must not be negative or all 0`,
  );
}

function checkNetwork(network: Network): void {
  const { inputs, body, head } = network;
  demandWhole('The number of inputs', inputs, 1);
  const [least, most] = { perceptron: [0, MOST_LAYERS], modular: [1, 4], lstm: [1, MOST_LAYERS] }[body.type];
  demandWhole(`The number of hidden layers (${body.type})`, body.hidden.length, least, most);
  for (const width of body.hidden) demandWhole("A hidden layer's width", width, 1);
  if (body.type === 'modular') demandWhole('topology', body.topology, 1, 4);
  if (body.type === 'lstm') demandWhole('steps', body.steps, 1, MOST_STEPS);
  if (head.type === 'listwise') demandWhole('listSize', head.listSize, 2);
  if (head.type === 'binary') demandLossWeights('classWeights', head.classWeights, 2);
  if ('classes' in head) {
    demandWhole('classes', head.classes, 2);
    demandLossWeights('classWeights', head.classWeights, head.classes);
    demandLossWeights('thresholdWeights', head.thresholdWeights, head.classes - 1);
  }
  const { size } = computeLayout(network);
  demand(size <= MOST_WEIGHTS, `The network has ${size} weights, and the limit is ${MOST_WEIGHTS}`);
}

export function checkWeights(network: Network, weights: Float32Array): void {
  checkNetwork(network);
  const { size } = computeLayout(network);
  demand(weights.length === size, `The network has ${size} weights, but ${weights.length} were given`);
  demand(weights.every(Number.isFinite), 'The weights are not finite: this network diverged and cannot be used');
}

function checkTraining({ epochs, batchSize, learningRate, l2 = 0, clipNorm, patience, plateau }: Training): void {
  demandWhole('epochs', epochs, 1);
  demandWhole('batchSize', batchSize, 1);
  demandPositive('learningRate', learningRate);
  demand(Number.isFinite(l2) && l2 >= 0, `l2 must be 0 or more, not ${l2}`);
  if (clipNorm !== undefined) demandPositive('clipNorm', clipNorm);
  if (patience !== undefined) demandWhole('patience', patience, 1);
  if (!plateau) return;
  demandWhole('plateau.patience', plateau.patience, 1);
  demand(plateau.factor > 0 && plateau.factor < 1, `plateau.factor must be between 0 and 1, not ${plateau.factor}`);
  demand(plateau.minimum >= 0, `plateau.minimum must be 0 or more, not ${plateau.minimum}`);
}

/** The rows from the first that any sample reads to one past the last. */
export function rowSpan(network: Network, { rows }: Samples): [number, number] {
  let [first, last] = [rows[0], rows[0]];
  for (let sample = 1; sample < rows.length; sample++) {
    first = Math.min(first, rows[sample]);
    last = Math.max(last, rows[sample]);
  }
  return [first - stepCount(network) + 1, last + 1];
}

export function checkFeatures(network: Network, samples: Samples): void {
  const { inputs } = network;
  const { features, rows } = samples;
  const steps = stepCount(network);
  const rowCount = features.length / inputs;
  demand(Number.isInteger(rowCount), `${features.length} feature values do not make rows of ${inputs} inputs`);
  const [start, end] = rowSpan(network, samples);
  demand(
    start >= 0 && end <= rowCount,
    `The samples read rows ${start} to ${end - 1}, but the features have rows 0 to ${rowCount - 1}`,
  );
  let ends: Set<number> | undefined;
  for (let index = start * inputs; index < end * inputs; index++) {
    if (Number.isFinite(features[index])) continue;
    ends ??= new Set(rows);
    const row = Math.floor(index / inputs);
    for (let later = row; later < row + steps; later++) {
      if (ends.has(later)) throw new Refusal(`Input ${index % inputs} of row ${row} is ${features[index]}`);
    }
  }
}

function levelCount(head: Head): number | undefined {
  if (head.type === 'binary') return 2;
  return 'classes' in head ? head.classes : undefined;
}

function checkTargets(network: Network, { rows, targets }: Samples, role: string): void {
  demand(targets?.length === rows.length, `${rows.length} ${role} samples have ${targets?.length ?? 0} targets`);
  const size = listSize(network);
  demand(rows.length % size === 0, `${rows.length} ${role} samples do not make lists of ${size}`);
  const levels = levelCount(network.head);
  const wrong = targets.findIndex((target) =>
    levels ? !Number.isInteger(target) || target < 0 || target >= levels : !Number.isFinite(target),
  );
  const expected = levels ? `a whole number from 0 to ${levels - 1}` : 'finite';
  demand(wrong < 0, `The target of ${role} sample ${wrong} must be ${expected}, not ${targets[wrong]}`);
}

export function checkMember({ network, training, train, validation, seed }: Member): void {
  checkNetwork(network);
  checkTraining(training);
  demand(Number.isInteger(seed), `The seed must be a whole number, not ${seed}`);
  for (const [role, samples] of Object.entries({ training: train, validation })) {
    if (!samples) continue;
    demand(samples.rows.length > 0, `There are no ${role} samples`);
    checkFeatures(network, samples);
    checkTargets(network, samples, role);
  }
}
