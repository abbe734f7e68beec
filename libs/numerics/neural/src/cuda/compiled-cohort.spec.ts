import { afterEach, describe, expect, it, vi } from 'vitest';
import { predict } from '../cpu/predict';
import { range } from '../layout';
import type { Member } from '../network';
import { NETWORKS, randomWeights } from '../reference.fixture';
import { syntheticMember, syntheticSamples, TYPICAL_NETWORKS } from '../synthetic';
import { trainPopulation, TrainingStopped } from '../train';
import { compiledEngine, TUNINGS } from './cuda-engine';
import { CARRIED, inputTypes } from './program-shape';
import { resizeInputs } from './padded-weights';
import { partition, programShape } from './partition';

const { lstm, perceptron } = TYPICAL_NETWORKS;

/** An engine whose programs change nothing, on a clock that each of their batches moves on. */
function idleEngine(batchMilliseconds: number, tuning = TUNINGS.gpu) {
  const calls: { training: number; validation: number }[] = [];
  let [open, now] = [0, 0];
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const engine = compiledEngine(tuning, (shape) => {
    open++;
    return {
      run(arrays) {
        const inputs = Object.fromEntries(Object.keys(inputTypes(shape)).map((name, at) => [name, arrays[at]]));
        const [[training], [end]] = [inputs.trainingEnd, inputs.validationEnd];
        calls.push({ training, validation: end - training });
        now += end * batchMilliseconds;
        return CARRIED.map((name) => inputs[name] as Float32Array);
      },
      release: () => undefined,
      close: () => void open--,
    };
  });
  return { engine, calls, openPrograms: () => open };
}
afterEach(() => void vi.restoreAllMocks());

describe('calls', () => {
  const member = { ...syntheticMember(perceptron, 3200), validation: syntheticSamples(perceptron, 300, 2) };

  it('takes a whole population through an epoch and its validation in one, once the speed is known', async () => {
    const { engine, calls } = idleEngine(1);
    await trainPopulation(engine, [member, member, member]);
    expect(calls.map(({ training }) => training)).toEqual([1, 1, 98, 100, 100]);
    expect(calls.at(-1)).toEqual({ training: 100, validation: 10 });
  });

  it('cuts a slow epoch into calls of a second, and stops between two of them', async () => {
    const { engine, calls } = idleEngine(100);
    const stopping = trainPopulation(engine, [member], { shouldStop: () => calls.length === 4 });
    await expect(stopping).rejects.toThrow(TrainingStopped);
    expect(calls.map(({ training }) => training)).toEqual([1, 1, 10, 10]);
  });

  it('needs fewer turns as members finish, and no other program', async () => {
    const { engine, calls } = idleEngine(0, { ...TUNINGS.gpu, stepBytes: 1 });
    const lasting = (epochs: number): Member => syntheticMember(perceptron, 32, { epochs });
    await trainPopulation(engine, [lasting(1), lasting(5), lasting(2)]);
    expect([calls.length, engine.compilations()]).toEqual([8, 1]);
  });

  it('frees the programs that have gone unused for longest', async () => {
    const { engine, openPrograms } = idleEngine(0);
    for (const width of range(1, 41)) {
      const network = { ...perceptron, body: { type: 'perceptron' as const, hidden: [width] } };
      await trainPopulation(engine, [syntheticMember(network, 4), member]);
    }
    expect([openPrograms(), engine.compilations()]).toEqual([24, 41]);
  });
});

describe('shapes', () => {
  const { train, training } = syntheticMember(lstm, 6000);
  const refit = (count: number): Member => ({
    network: lstm,
    training,
    train: { ...train, rows: train.rows.subarray(0, count) },
    seed: 1,
  });

  it('gives forty years of refits a few programs, one at a time or all together', () => {
    const refits = range(1, 41).map((year) => refit(150 * year));
    const shapes = refits.map((member) => JSON.stringify(programShape([member, member, member], TUNINGS.gpu)));
    expect(new Set(shapes).size).toBeLessThanOrEqual(3);
    expect(partition(refits, TUNINGS.gpu)).toHaveLength(1);
    expect(programShape(refits, TUNINGS.gpu).lanes).toBe(48);
  });

  it('splits a population whose features do not fit together', () => {
    const members = range(0, 10).map((seed) => syntheticMember(perceptron, 2000, {}, seed));
    const cohorts = partition(members, { ...TUNINGS.gpu, memoryBytes: 1e6 });
    expect(cohorts.map(({ length }) => length)).toEqual([2, 2, 2, 2, 2]);
  });

  it('refuses a member that does not fit alone', () => {
    const network = { ...lstm, body: { type: 'lstm' as const, hidden: [256, 256], steps: 500 } };
    const member = syntheticMember(network, 4096, { batchSize: 4096 });
    expect(() => partition([member], TUNINGS.gpu)).toThrow(/need about .* GiB of memory, and the limit is 4.0 GiB/);
  });

  it('pads a network with inputs that change no prediction, and takes them off again', () => {
    for (const network of NETWORKS) {
      const [weights, samples] = [randomWeights(network), syntheticSamples(network, 3, 1)];
      const { inputs } = network;
      const wider = { ...network, inputs: inputs + 2 };
      const features = Float32Array.from({ length: (samples.features.length / inputs) * wider.inputs }, (_, at) =>
        at % wider.inputs < inputs ? samples.features[Math.floor(at / wider.inputs) * inputs + (at % wider.inputs)] : 7,
      );
      const padded = resizeInputs(weights, network, wider);
      expect(predict(wider, padded, { ...samples, features })).toEqual(predict(network, weights, samples));
      expect(resizeInputs(padded, wider, network)).toEqual(weights);
    }
  });
});
