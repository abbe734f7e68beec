import { mean } from '@leadline/evaluation';
import { countUpTo } from '@leadline/series';
import type { Scale } from '../schema-parts';

export interface Scaler {
  center: number;
  spread: number;
  clip?: number;
}

/** Makes the median absolute deviation of normal data equal its standard deviation. */
const MAD_TO_DEVIATION = 1.4826;

export function presentIn(values: Float64Array): Float64Array {
  return values.filter((value) => !Number.isNaN(value));
}

function quantile(sorted: Float64Array, share: number): number {
  const position = (sorted.length - 1) * share;
  const below = sorted[Math.floor(position)];
  return below + (sorted[Math.ceil(position)] - below) * (position % 1);
}

export function fitScaler(column: Float64Array, { by, clip }: Scale): Scaler {
  if (by === 'none') return { center: 0, spread: 1, clip };
  const values = presentIn(column);
  const center = mean(values);
  const deviation = Math.sqrt(mean(values.map((value) => (value - center) ** 2))) || 1;
  if (by === 'mean') return { center, spread: deviation, clip };
  const median = quantile(values.sort(), 0.5);
  const typical = quantile(values.map((value) => Math.abs(value - median)).sort(), 0.5);
  // A column that mostly holds one value has no median deviation.
  return { center: median, spread: typical * MAD_TO_DEVIATION || deviation, clip };
}

export function scale({ center, spread, clip = Infinity }: Scaler, value: number): number {
  return Math.max(-clip, Math.min(clip, (value - center) / spread));
}

/** The lower bounds of all bins but the first. Every bin holds a value, so a column with few distinct values has fewer. */
export function quantileEdges(column: Float64Array, bins: number): number[] {
  const sorted = presentIn(column).sort();
  const edges = Array.from({ length: bins - 1 }, (_, edge) => quantile(sorted, (edge + 1) / bins));
  const filled = new Set(sorted.map((value) => findBin(edges, value)));
  return filled.size === bins ? edges : edgesBetweenTies(sorted, bins);
}

/** Halves the largest bin until there are enough, and never parts equal values. */
function edgesBetweenTies(sorted: Float64Array, bins: number): number[] {
  const steps = [...sorted.keys()].filter((at) => at > 0 && sorted[at] > sorted[at - 1]);
  const bounds = [0, sorted.length];
  while (bounds.length <= bins) {
    const divisible = bounds
      .slice(1)
      .map((end, bin) => ({ start: bounds[bin], end }))
      .filter(({ start, end }) => sorted[start] < sorted[end - 1]);
    if (divisible.length === 0) break;
    const { start, end } = divisible.reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));
    const offCentre = (at: number): number => Math.abs(at - (start + end) / 2);
    const cut = steps.reduce((a, b) => (offCentre(b) < offCentre(a) ? b : a));
    bounds.splice(bounds.indexOf(end), 0, cut);
  }
  return bounds.slice(1, -1).map((at) => (sorted[at - 1] + sorted[at]) / 2);
}

export function findBin(edges: number[], value: number): number {
  return Number.isNaN(value) ? NaN : countUpTo(edges, value);
}
