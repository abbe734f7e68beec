export type Values = ArrayLike<number>;

/** NaN for no values, as is every score that its inputs leave undefined. */
export function mean(values: Values): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total / values.length;
}

export function deviations(values: Values): number[] {
  const centre = mean(values);
  return Array.from(values).map((value) => value - centre);
}

export function meanProduct(left: number[], right: number[]): number {
  let total = 0;
  for (let index = 0; index < left.length; index++) total += left[index] * right[index];
  return total / left.length;
}

/** A gap or a misaligned row would give a plausible and wrong score, so the caller must have removed them. */
export function requireAligned(...columns: Values[]): void {
  for (const column of columns) {
    if (column.length !== columns[0].length) {
      throw new RangeError(`Expected ${columns[0].length} values to score, and got ${column.length}`);
    }
    const gap = Array.from(column).findIndex((value) => !Number.isFinite(value));
    if (gap >= 0) throw new RangeError(`Value ${gap + 1} to be scored is ${column[gap]}`);
  }
}

export function mse(predictions: Values, outcomes: Values): number {
  requireAligned(predictions, outcomes);
  return mean(Array.from(predictions, (prediction, index) => (prediction - outcomes[index]) ** 2));
}

/** From 1 for the lowest; ties share their mean rank. */
export function ranks(values: Values): number[] {
  const order = Array.from(values)
    .map((_, index) => index)
    .sort((a, b) => values[a] - values[b]);
  const ranked = new Array<number>(order.length);
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && values[order[end]] === values[order[start]]) end++;
    for (let position = start; position < end; position++) ranked[order[position]] = (start + end + 1) / 2;
  }
  return ranked;
}

/** Pearson's correlation, and 0 where either side never varies. */
export function correlate(left: Values, right: Values): number {
  const [x, y] = [deviations(left), deviations(right)];
  const spread = Math.sqrt(meanProduct(x, x) * meanProduct(y, y));
  return spread === 0 ? 0 : meanProduct(x, y) / spread;
}

/** 0 where either side is all ties, since it then orders nothing. */
export function spearman(left: Values, right: Values): number {
  requireAligned(left, right);
  return correlate(ranks(left), ranks(right));
}
