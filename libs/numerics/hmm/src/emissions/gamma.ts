// Asymptotic series, after the recurrence has moved the argument to where they are exact to rounding.
const SERIES_FROM = 15;

export function logGamma(x: number): number {
  if (x < SERIES_FROM) return logGamma(x + 1) - Math.log(x);
  const z = 1 / (x * x);
  const tail = (1 / 12 - z * (1 / 360 - z * (1 / 1260 - z / 1680))) / x;
  return (x - 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI) + tail;
}

export function digamma(x: number): number {
  if (x < SERIES_FROM) return digamma(x + 1) - 1 / x;
  const z = 1 / (x * x);
  return Math.log(x) - 0.5 / x - z * (1 / 12 - z * (1 / 120 - z * (1 / 252 - z / 240)));
}

export function trigamma(x: number): number {
  if (x < SERIES_FROM) return trigamma(x + 1) + 1 / (x * x);
  const z = 1 / (x * x);
  return (1 + 0.5 / x + z * (1 / 6 - z * (1 / 30 - z * (1 / 42 - z / 30)))) / x;
}
