import { Refusal, type Exhibit } from '@leadline/domain';
import { mean } from '@leadline/evaluation';
import { predict, undoClassWeights, type TrainedMember } from '@leadline/neural';
import type { Trial } from '../search';
import type { Inputs, TrainingSet } from '../supervised/training-set';
import { readableRows, type Design } from './design';
import { encode, sampleRows } from './encoding';

export interface NetworkFit extends Design {
  /** By seed, then by group. A seed with a diverged network is left out. */
  members: TrainedMember[][];
  diverged: number;
  /** By group: the probability above which each threshold counts as passed. */
  cutoffs?: number[][];
  trials: Trial[];
}

/** Raw outputs by asset, then by sample, then by output. */
type Outputs = Float32Array[][];

const CUTOFFS = [0.5, 0.45, 0.55, 0.4, 0.6, 0.35, 0.65, 0.3, 0.7, 0.25, 0.75, 0.2, 0.8];

export function assemble(set: TrainingSet, design: Design, trained: TrainedMember[], trials: Trial[] = []): NetworkFit {
  const { seeds, decode, head, target } = design.settings;
  const bySeed = Array.from({ length: seeds }, (_, seed) =>
    design.groups.map(({ network }, group) => undoClassWeights(network, trained[group * seeds + seed])),
  );
  const members = bySeed.filter((networks) => networks.every(({ status }) => status === 'trained'));
  if (members.length === 0)
    throw new Refusal('training diverged for every seed. Lower its learningRate, or set clipNorm');
  const fit = { ...design, members, diverged: seeds - members.length, trials };
  return decode === 'tuned' && target.type === 'rank' && head !== 'listwise'
    ? { ...fit, cutoffs: tuneCutoffs(fit, set) }
    : fit;
}

/** By seed. */
function runMembers(fit: NetworkFit, inputs: Inputs, rowCount: number, rows: Int32Array): Outputs[] {
  const outputs: Outputs[] = fit.members.map(() => fit.assets.map(() => []));
  fit.groups.forEach(({ assets, encoders, network }, group) => {
    const samples = {
      features: encode(encoders, inputs, assets, rowCount),
      rows: sampleRows(rows, assets.length, rowCount),
    };
    fit.members.forEach((networks, seed) => {
      const flat = predict(network, networks[group].weights, samples);
      const width = flat.length / samples.rows.length;
      for (let at = 0; at < samples.rows.length; at++)
        outputs[seed][assets[at % assets.length]].push(flat.subarray(at * width, (at + 1) * width));
    });
  });
  return outputs;
}

function averageOverSeeds(bySeed: Outputs[], asset: number, sample: number): number[] {
  const sums = new Array<number>(bySeed[0][asset][sample].length).fill(0);
  for (const outputs of bySeed) outputs[asset][sample].forEach((value, output) => (sums[output] += value));
  return sums.map((sum) => sum / bySeed.length);
}

/** A probability, a profit, a listwise score, or a level from 1 with higher better. */
function decode(fit: NetworkFit, asset: number, outputs: ArrayLike<number>): number {
  const { target, head, shared } = fit.settings;
  if (target.type !== 'rank' || head === 'listwise')
    return fit.targetScaler.center + outputs[0] * fit.targetScaler.spread;
  const share = mean(outputs);
  if (fit.settings.decode === 'expected') return 1 + share * outputs.length;
  const cutoffs = fit.cutoffs?.[shared ? 0 : asset];
  const passed = Array.from(outputs).filter(
    (probability, threshold) => probability > (cutoffs?.[threshold] ?? 0.5),
  ).length;
  // Counts often tie. The expected level breaks the tie, by less than would change the rounded count.
  return 1 + passed + (share - 0.5) / 2;
}

/** The levels expected from listwise scores, which are log-odds of one asset beating another. */
function expectedLevels(scores: number[]): number[] {
  // An asset's half chance against itself and the first half make the 1 that levels count from.
  return scores.map((score) => scores.reduce((level, other) => level + 1 / (1 + Math.exp(other - score)), 0.5));
}

/** For each of the rows: the ensemble's value for each asset, and each seed's. */
export function predictRows(
  fit: NetworkFit,
  inputs: Inputs,
  rowCount: number,
  rows: Int32Array,
): { values: number[]; bySeed: number[][] }[] {
  const bySeed = runMembers(fit, inputs, rowCount, rows);
  const isListwise = fit.settings.target.type === 'rank' && fit.settings.head === 'listwise';
  const finish = (values: number[]): number[] => (isListwise ? expectedLevels(values) : values);
  return Array.from(rows, (_, sample) => ({
    values: finish(fit.assets.map((__, asset) => decode(fit, asset, averageOverSeeds(bySeed, asset, sample)))),
    bySeed: bySeed.map((outputs) => finish(outputs.map((samples, asset) => decode(fit, asset, samples[sample])))),
  }));
}

function tuneCutoffs(fit: NetworkFit, set: TrainingSet): number[][] {
  const rows = readableRows(set, fit.settings, set.validation);
  const bySeed = runMembers(fit, set.inputs, set.targets[0].length, rows);
  return fit.groups.map(({ assets }) => {
    const cases = assets.flatMap((asset) =>
      Array.from(rows, (row, sample) => ({
        level: set.targets[asset][row],
        above: averageOverSeeds(bySeed, asset, sample),
      })).filter(({ level }) => !Number.isNaN(level)),
    );
    return Array.from({ length: fit.assets.length - 1 }, (_, threshold) => {
      const hits = CUTOFFS.map(
        (cutoff) => cases.filter(({ level, above }) => above[threshold] > cutoff === level > threshold).length,
      );
      return CUTOFFS[hits.indexOf(Math.max(...hits))];
    });
  });
}

export function lossCurves({ members, assets, settings }: NetworkFit): Exhibit {
  return members.flatMap((networks, seed) =>
    networks.flatMap(({ curves }, group) =>
      curves.training.map((training, epoch) => ({
        member: `${settings.shared ? '' : `${assets[group] ?? ''} `}seed ${seed + 1}`,
        epoch: epoch + 1,
        training,
        validation: curves.validation[epoch] ?? null,
      })),
    ),
  );
}
