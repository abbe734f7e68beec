import { findBin, quantileEdges, scale, type Scaler } from '../scaling';
import { fitInputScaler, gather, type Inputs, type TrainingSet } from '../supervised/training-set';
import { rowsFor } from './rows';
import type { NetworkSettings } from './schema';

/** How one input enters a network: scaled, or as one indicator for each quantile bin. */
export type Encoder = { input: string } & ({ scaler: Scaler } | { edges: number[] });

function gatherColumns(inputs: Inputs, name: string, assets: number[]): Float64Array[] {
  return assets.flatMap((asset) => inputs.get(name)?.[asset] ?? []);
}

export function fitEncoders(set: TrainingSet, settings: NetworkSettings, assets: number[]): Encoder[] {
  const { training } = rowsFor(set, settings, assets);
  return settings.inputs.map((input) => {
    const values = gather(gatherColumns(set.inputs, input, assets), training);
    if (Object.hasOwn(settings.bins, input)) return { input, edges: quantileEdges(values, settings.bins[input]) };
    return { input, scaler: fitInputScaler(input, values, settings.scale) };
  });
}

export function encodedWidth(encoders: Encoder[]): number {
  return encoders.reduce((width, encoder) => width + ('edges' in encoder ? encoder.edges.length + 1 : 1), 0);
}

/** A matrix of rows by `encodedWidth`, asset after asset. Missing values become zeros. */
export function encode(encoders: Encoder[], inputs: Inputs, assets: number[], rowCount: number): Float32Array {
  const width = encodedWidth(encoders);
  const features = new Float32Array(assets.length * rowCount * width);
  let offset = 0;
  for (const encoder of encoders) {
    gatherColumns(inputs, encoder.input, assets).forEach((column, block) => {
      for (let row = 0, at = block * rowCount * width + offset; row < rowCount; row++, at += width) {
        if (Number.isNaN(column[row])) continue;
        if ('edges' in encoder) features[at + findBin(encoder.edges, column[row])] = 1;
        else features[at] = scale(encoder.scaler, column[row]) || 0;
      }
    });
    offset += encodedWidth([encoder]);
  }
  return features;
}

/** Where each sample ends in an encoded matrix. A row's assets are consecutive, as a listwise loss needs them. */
export function sampleRows(rows: Int32Array, assetCount: number, rowCount: number): Int32Array {
  return new Int32Array(rows.length * assetCount).map(
    (_, at) => (at % assetCount) * rowCount + rows[Math.floor(at / assetCount)],
  );
}
