export interface Regression {
  intercept: number;
  slope: number;
  /** Of the slope. */
  standardError: number;
  /** Of the residuals. */
  variance: number;
  /** The share of y's variance. */
  explained: number;
}

/** Least squares of y on x and a constant. The slope is 0 where x does not vary. */
export function regress(x: Float64Array, y: Float64Array): Regression {
  const count = x.length;
  const meanX = mean(x);
  const meanY = mean(y);
  let xx = 0;
  let xy = 0;
  let yy = 0;
  for (let row = 0; row < count; row++) {
    const across = x[row] - meanX;
    const up = y[row] - meanY;
    xx += across * across;
    xy += across * up;
    yy += up * up;
  }
  const slope = xx > 0 ? xy / xx : 0;
  const residual = Math.max(0, yy - slope * xy);
  const variance = residual / Math.max(1, count - 2);
  const intercept = meanY - slope * meanX;
  return { intercept, slope, standardError: Math.sqrt(variance / xx), variance, explained: 1 - residual / yy };
}

function mean(values: Float64Array): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total / values.length;
}
