import { allLayers, computeLayout, type Layout } from '../layout';
import type { Network } from '../network';

/**
 * Moves weights between two networks that differ only in their number of inputs. An added input is always 0, so its
 * weights get no gradient and stay at 0, and the wider network trains exactly as the narrower one would.
 */
export function resizeInputs(weights: Float32Array, from: Network, to: Network): Float32Array {
  if (from.inputs === to.inputs) return weights;
  const [source, target] = [computeLayout(from), computeLayout(to)];
  const resized = new Float32Array(target.size);
  const targetStarts = inputRowStarts(target);
  let [read, written] = [0, 0];
  for (const [index, { start, columns }] of inputRowStarts(source).entries()) {
    resized.set(weights.subarray(read, start + columns * Math.min(from.inputs, to.inputs)), written);
    read = start + columns * from.inputs;
    written = targetStarts[index].start + columns * to.inputs;
  }
  resized.set(weights.subarray(read), written);
  return resized;
}

/** Where the inputs' rows begin in each matrix that has them. */
function inputRowStarts(layout: Layout): { start: number; columns: number }[] {
  return allLayers(layout)
    .filter(({ reads }) => reads.includes(layout.inputBlock))
    .map(({ reads, offset, outputs }) => {
      const before = reads.slice(0, reads.indexOf(layout.inputBlock));
      return { start: before.reduce((sum, block) => sum + layout.blocks[block] * outputs, offset), columns: outputs };
    });
}
