import { Refusal } from '@leadline/domain';
import type { Body, Head, Member, Network, Samples, Training } from '@leadline/neural';
import { deriveSeed, type SeedSource } from '../../hash';
import { fitScaler, presentIn, scale, type Scaler } from '../scaling';
import { gather, type TrainingSet } from '../supervised/training-set';
import { encode, fitEncoders, encodedWidth, type Encoder } from './encoding';
import { rowsFor } from './rows';
import type { NetworkSettings } from './schema';

/** One network shape and the assets that it serves: all of them, or one. */
export interface Group {
  assets: number[];
  encoders: Encoder[];
  network: Network;
}

/** A model before training. */
export interface Design {
  settings: NetworkSettings;
  assets: (string | undefined)[];
  optional: string[];
  targetScaler: Scaler;
  groups: Group[];
}

export function countSteps({ type, steps }: NetworkSettings): number {
  return type === 'lstm' ? steps : 1;
}

/** The rows that have enough before them for the network to read. */
export function readableRows(set: TrainingSet, settings: NetworkSettings, rows: Int32Array): Int32Array {
  return rows.filter((row) => row - countSteps(settings) + 1 >= set.firstRow);
}

function chooseBody({ type, hidden, activation, topology, steps }: NetworkSettings): Body {
  if (type === 'lstm') return { type, hidden, steps };
  return type === 'modular' ? { type, hidden, activation, topology } : { type, hidden, activation };
}

function balancedWeights(targets: Float64Array, classes: number): number[] {
  const counts = new Array<number>(classes).fill(0);
  for (const target of targets) counts[target]++;
  return counts.map((count) => targets.length / classes / Math.max(1, count));
}

function chooseHead(
  settings: NetworkSettings,
  outcome: TrainingSet['outcome'],
  targets: Float64Array,
  classes: number,
): Head {
  const weigh = (count: number): number[] | undefined =>
    settings.classWeights === 'balanced' ? balancedWeights(targets, count) : undefined;
  if (outcome === 'number') return { type: 'regression' };
  if (outcome === 'binary') return { type: 'binary', classWeights: weigh(2) as [number, number] | undefined };
  if (settings.head === 'listwise') return { type: 'listwise', listSize: classes };
  const thresholdWeights = Array.from({ length: classes - 1 }, (_, below) =>
    settings.thresholdWeights === 'top' ? (2 * (below + 1)) / classes : 1,
  );
  return { type: settings.head, classes, thresholdWeights, classWeights: weigh(classes) };
}

export function designNetworks(set: TrainingSet, settings: NetworkSettings): Design {
  const everyAsset = [...set.assets.keys()];
  const groups = (settings.shared ? [everyAsset] : everyAsset.map((asset) => [asset])).map((assets) => {
    const encoders = fitEncoders(set, settings, assets);
    const head = chooseHead(
      settings,
      set.outcome,
      presentIn(
        gather(
          assets.map((asset) => set.targets[asset]),
          rowsFor(set, settings, assets).training,
        ),
      ),
      everyAsset.length,
    );
    return { assets, encoders, network: { inputs: encodedWidth(encoders), body: chooseBody(settings), head } };
  });
  const targetScaler = fitScaler(gather(set.targets, set.training), {
    by: set.outcome === 'number' ? 'mean' : 'none',
  });
  return { settings, assets: set.assets, optional: set.optional, targetScaler, groups };
}

/**
 * Where each sample with a target ends in an encoded matrix, row by row. A listwise loss needs lists of one length, so
 * there the assets of a row take turns to fill the places of those that were not yet listed.
 */
function labelledSamples({ targets }: TrainingSet, assets: number[], rows: Int32Array, asLists: boolean): Int32Array {
  const samples: number[] = [];
  const rowCount = targets[0].length;
  for (const row of rows) {
    const blocks = [...assets.keys()].filter((block) => !Number.isNaN(targets[assets[block]][row]));
    const listed = blocks.length;
    while (asLists && blocks.length < assets.length) blocks.push(blocks[(row + blocks.length) % listed]);
    for (const block of blocks) samples.push(block * rowCount + row);
  }
  return Int32Array.from(samples);
}

/** The networks to train, group by group and seed by seed. */
export function listMembers(
  source: SeedSource,
  set: TrainingSet,
  { settings, groups, targetScaler }: Design,
): Member[] {
  const { epochs, batchSize, learningRate, l2, clipNorm, patience, plateau } = settings;
  const training: Training = {
    epochs,
    batchSize,
    learningRate,
    l2,
    clipNorm,
    patience,
    plateau,
    keep: set.validation.length > 0 ? 'best' : 'last',
  };
  const rowCount = set.targets[0].length;
  if (readableRows(set, settings, set.training).length === 0)
    throw new Refusal(`too little history for ${settings.steps} steps`);

  return groups.flatMap(({ assets, encoders, network }) => {
    const features = encode(encoders, set.inputs, assets, rowCount);
    const gatherSamples = (part: Int32Array): Samples => {
      const rows = labelledSamples(set, assets, readableRows(set, settings, part), network.head.type === 'listwise');
      const targets = Float32Array.from(rows, (at) =>
        scale(targetScaler, set.targets[assets[Math.floor(at / rowCount)]][at % rowCount]),
      );
      return { features, rows, targets };
    };
    const rows = rowsFor(set, settings, assets);
    const [train, validation] = [
      gatherSamples(rows.training),
      rows.validation.length > 0 ? gatherSamples(rows.validation) : undefined,
    ];
    const owner = settings.shared ? '' : (set.assets[assets[0]] ?? '');
    return Array.from({ length: settings.seeds }, (_, member) => ({
      network,
      training,
      train,
      validation,
      seed: deriveSeed(source, set.refit, owner, member),
    }));
  });
}
