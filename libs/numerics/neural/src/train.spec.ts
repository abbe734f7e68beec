import { describe, expect, it } from 'vitest';
import { cpuEngine, predict, trainPopulation, TrainingStopped } from './index';
import type { Body, Head, Member, Network, Training } from './index';
import { syntheticMember, syntheticSamples, type Signal } from './synthetic';

const perceptron: Network = { inputs: 3, body: { type: 'perceptron', hidden: [5] }, head: { type: 'regression' } };
const train = async (member: Member) => (await trainPopulation(cpuEngine(), [member]))[0];
const mean = (values: ArrayLike<number>) => Array.from(values).reduce((sum, value) => sum + value) / values.length;

async function learn(body: Body, head: Head, signal: Signal, training: Partial<Training> = {}) {
  const network = { inputs: 3, body, head };
  const member = syntheticMember(network, 1000, { epochs: 40, ...training });
  const { weights } = await train({ ...member, train: syntheticSamples(network, 1000, 1, signal) });
  const unseen = syntheticSamples(network, 500, 2, signal);
  return { predicted: predict(network, weights, unseen), actual: unseen.targets };
}

describe('a planted signal, scored on unseen samples', () => {
  const product: Signal = (at) => Math.tanh(at(0)) * Math.tanh(at(1));
  const level = (value: number) => [-0.7, 0, 0.7].filter((cut) => value > cut).length;

  it.each<Body>([
    { type: 'perceptron', hidden: [11] },
    { type: 'perceptron', hidden: [11, 7], activation: 'relu' },
    { type: 'perceptron', hidden: [11], activation: 'sigmoid' },
    ...([1, 2, 3, 4] as const).map((topology) => ({ type: 'modular' as const, topology, hidden: [4, 4] })),
  ])('an interaction is learnt by %j', async (body) => {
    const { predicted, actual } = await learn(body, { type: 'regression' }, product, { learningRate: 0.03 });
    const error = mean(predicted.map((value, sample) => (value - actual[sample]) ** 2));
    expect(error / mean(actual.map((value) => value ** 2))).toBeLessThan(0.1);
  });

  it('a line is learnt by a logit', async () => {
    const line: Signal = (at) => Number(at(0) - 2 * at(2) > 0.5);
    const { predicted, actual } = await learn({ type: 'perceptron', hidden: [] }, { type: 'binary' }, line);
    expect(mean(predicted.map((p, sample) => Number(Math.round(p) === actual[sample])))).toBeGreaterThan(0.97);
  });

  it.each(['ordinal', 'coral'] as const)('a level set five steps back is learnt by an LSTM with %s', async (type) => {
    const body: Body = { type: 'lstm', hidden: [8, 8], steps: 9 };
    const { predicted, actual } = await learn(body, { type, classes: 4 }, (at) => level(at(1, 5)));
    const counted = actual.map(
      (_, sample) => predicted.slice(3 * sample, 3 * sample + 3).filter((p) => p > 0.5).length,
    );
    expect(mean(counted.map((count, sample) => Number(count === actual[sample])))).toBeGreaterThan(0.85);
  });

  it('an order is learnt by a listwise head', async () => {
    const head: Head = { type: 'listwise', listSize: 5 };
    const { predicted, actual } = await learn({ type: 'perceptron', hidden: [8] }, head, (at) => 2 * Math.abs(at(0)));
    const firsts = Array.from({ length: 100 }, (_, list) => 5 * list);
    const agree = firsts.map((at) => Number(predicted[at] > predicted[at + 1] === actual[at] > actual[at + 1]));
    expect(mean(agree)).toBeGreaterThan(0.9);
  });

  it('class weights move the probability to the weighted base rate', async () => {
    const head: Head = { type: 'binary', classWeights: [1, 4] };
    const { predicted } = await learn({ type: 'perceptron', hidden: [] }, head, (at) => Number(at(0, -1) > 0));
    expect(mean(predicted)).toBeCloseTo(0.8, 1);
  });
});

describe('the training loop', () => {
  const overfitting = (training: Partial<Training>): Member => {
    const network: Network = { ...perceptron, body: { type: 'perceptron', hidden: [24] } };
    const signal: Signal = (at) => at(0) + at(1, 1);
    const [train, validation] = [1, 2].map((seed) => syntheticSamples(network, 41, seed, signal));
    const rest = ({ features, rows, targets }: typeof train) => ({
      features,
      rows: rows.slice(1),
      targets: targets.slice(1),
    });
    return {
      ...syntheticMember(network, 1, { epochs: 200, ...training }),
      train: rest(train),
      validation: rest(validation),
    };
  };
  const validationLoss = ({ network, validation }: Member, weights: Float32Array) =>
    mean(predict(network, weights, validation!).map((value, sample) => (value - validation!.targets![sample]) ** 2));

  it('stops `patience` epochs after the best and returns that checkpoint', async () => {
    const member = overfitting({ patience: 7 });
    const { epochs, bestEpoch, curves, weights } = await train(member);
    expect(epochs).toBe(bestEpoch + 7);
    expect(curves.validation).toHaveLength(epochs);
    expect(curves.validation[bestEpoch - 1]).toBe(Math.min(...curves.validation));
    expect(validationLoss(member, weights)).toBeCloseTo(curves.validation[bestEpoch - 1], 5);
  });

  it('keeps the last weights when asked', async () => {
    const member = overfitting({ keep: 'last' });
    const { curves, weights } = await train(member);
    expect(validationLoss(member, weights)).toBeCloseTo(curves.validation[199], 5);
    expect(curves.validation[199]).toBeGreaterThan(1.1 * Math.min(...curves.validation));
  });

  it('cuts the rate after each plateau, down to the minimum', async () => {
    const steps: number[] = [];
    const losses = [3, 2, 2, 2, 2, 2, 1, 1, 1, 1];
    const scripted = {
      partition: () => [[0]],
      open: () => ({
        close: () => undefined,
        runEpoch: async ([plan]: ({ stepSizes: Float32Array } | undefined)[]) => {
          const updates = steps.length + 1;
          steps.push((plan!.stepSizes[0] * (1 - 0.9 ** updates)) / Math.sqrt(1 - 0.999 ** updates));
          return [{ losses: { training: losses[updates - 1] }, weights: new Float32Array(1) }];
        },
      }),
    };
    const plateau = { patience: 2, factor: 0.5, minimum: 0.2 };
    await trainPopulation(scripted, [syntheticMember(perceptron, 8, { epochs: 10, learningRate: 1, plateau })]);
    expect(steps.map((rate) => Number(rate.toFixed(4)))).toEqual([1, 1, 1, 1, 0.5, 0.5, 0.25, 0.25, 0.25, 0.2]);
  });

  it('shrinks weights under L2, but not the bias', async () => {
    const network: Network = { ...perceptron, inputs: 1, body: { type: 'perceptron', hidden: [] } };
    const samples = { features: Float32Array.of(-1, 1), rows: Int32Array.of(0, 1), targets: Float32Array.of(2, 8) };
    const { weights } = await train({ ...syntheticMember(network, 2, { epochs: 2500, l2: 0.5 }), train: samples });
    // Ridge regression: 3 / (1 + l2).
    expect(weights[0]).toBeCloseTo(2, 3);
    expect(weights[1]).toBeCloseTo(5, 3);
  });

  it('gives a member the same bits alone and among others, and other bits for another seed', async () => {
    const lstm: Network = {
      inputs: 2,
      body: { type: 'lstm', hidden: [5, 3], steps: 4 },
      head: { type: 'coral', classes: 4 },
    };
    const members = [
      syntheticMember(lstm, 77),
      syntheticMember(perceptron, 300),
      { ...syntheticMember(lstm, 77), seed: 2 },
    ];
    const together = await trainPopulation(cpuEngine(), members);
    expect((await Promise.all(members.toReversed().map(train))).toReversed()).toEqual(together);
    expect(together[2].weights).not.toEqual(together[0].weights);
  });

  it.each([1e4, 1e30])('reports a member that diverges at rate %d, and trains the others', async (learningRate) => {
    const members = [syntheticMember(perceptron, 100, { learningRate }), syntheticMember(perceptron, 100)];
    const [wild, calm] = await trainPopulation(cpuEngine(), members);
    expect([wild.status, calm.status]).toEqual(['diverged', 'trained']);
    expect(wild.curves.training.every(Number.isFinite)).toBe(true);
    expect(() => predict(perceptron, wild.weights, members[0].train)).toThrow(/diverged/);
  });

  it('reports a blow-up that the kept epoch was measured too early to show', async () => {
    const member = syntheticMember(perceptron, 20, { learningRate: 1e4, keep: 'best' });
    expect(await train(member)).toMatchObject({ status: 'diverged', bestEpoch: 1 });
  });

  it('lets timers run during one long epoch, and stops there', async () => {
    let cancelled = false;
    setTimeout(() => (cancelled = true));
    const network: Network = { ...perceptron, body: { type: 'lstm', hidden: [32], steps: 50 } };
    const member = syntheticMember(network, 50_000, { epochs: 1, batchSize: 8 });
    await expect(trainPopulation(cpuEngine(), [member], { shouldStop: () => cancelled })).rejects.toThrow('stopped');
  });

  it('streams progress, hands over each member as it finishes, and stops when told', async () => {
    const events: string[] = [];
    const member = syntheticMember(perceptron, 50, { epochs: 2 });
    const training = trainPopulation(cpuEngine(), [member, member], {
      onEpoch: (index, epoch) => events.push(`${index}:${epoch}`),
      onFinished: (index, { status }) => void events.push(`${index} ${status}`),
      shouldStop: () => events.length === 4,
    });
    await expect(training).rejects.toThrow(TrainingStopped);
    expect(events).toEqual(['0:1', '0:2', '0 trained', '1:1']);
  });
});

describe('bad input', () => {
  const member = syntheticMember(perceptron, 4);
  const withTrain = (change: object) => ({ ...member, train: { ...member.train, ...change } });
  const withNetwork = (change: Partial<Network>) => ({ ...member, network: { ...perceptron, ...change } });

  it.each<[Member, string]>([
    [withTrain({ features: member.train.features.with(7, NaN) }), 'Input 1 of row 2 is NaN'],
    [withTrain({ rows: Int32Array.of(0, 1, 2, 4) }), 'read rows 0 to 4, but the features have rows 0 to 3'],
    [withTrain({ rows: new Int32Array() }), 'There are no training samples'],
    [withTrain({ targets: undefined }), '4 training samples have 0 targets'],
    [withNetwork({ body: { type: 'lstm', hidden: [2], steps: 3 } }), 'read rows -2 to 3'],
    [withNetwork({ body: { type: 'modular', topology: 1, hidden: [] } }), 'from 1 to 4, not 0'],
    [withNetwork({ body: { type: 'perceptron', hidden: [9000, 9000] } }), 'the limit is 5000000'],
    [withNetwork({ head: { type: 'binary' } }), 'must be a whole number from 0 to 1'],
    [withNetwork({ head: { type: 'listwise', listSize: 3 } }), 'do not make lists of 3'],
    [withNetwork({ head: { type: 'coral', classes: 3, thresholdWeights: [1] } }), 'must list 2 numbers, not 1'],
    [syntheticMember(perceptron, 4, { learningRate: 0 }), 'learningRate must be above 0'],
  ])('case %# is refused', async (bad, message) => {
    await expect(train(bad)).rejects.toMatchObject({ name: 'Refusal', message: expect.stringContaining(message) });
  });

  it('ignores a missing value in a row that no sample reads', async () => {
    const gapped = { features: member.train.features.with(7, NaN), rows: Int32Array.of(0, 1, 3, 3) };
    expect((await train(withTrain(gapped))).status).toBe('trained');
  });
});
