import { seededRandom } from '@leadline/domain';
import { estimateMoments } from './moments';

/** Daily returns with one common factor, and volatilities from a bond's to an emerging market's. */
export function randomReturns(random, rows, assets) {
  const scales = Array.from({ length: assets }, () => 0.001 + 0.015 * random.uniform());
  const loadings = scales.map(() => 1.5 * random.uniform() - 0.3);
  const returns = Array.from({ length: rows }, () => {
    const market = random.normal();
    return scales.map((scale, asset) => scale * (0.03 + loadings[asset] * market + 0.5 * random.normal()));
  });
  return Float64Array.from(returns.flat());
}

/** Long-only, capped, short or levered; some with a duplicated or constant asset, or fewer rows than assets. */
export function randomCase(seed) {
  const random = seededRandom(seed);
  const pick = (choices) => choices[random.integer(choices.length)];
  const [assets, rows] = [pick([2, 3, 5, 9, 9, 20]), pick([12, 250, 756])];
  const returns = randomReturns(random, rows, assets);
  const flaw = pick(['none', 'none', 'none', 'duplicate', 'constant']);
  for (let row = 0; row < rows; row++) {
    if (flaw === 'duplicate') returns[row * assets + 1] = returns[row * assets];
    if (flaw === 'constant') returns[row * assets] = 0.0001;
  }
  const [min, max] = [pick([0, 0, -0.3, 0.02]), pick([1, 1, 0.5, 2 / assets])];
  const problem = {
    moments: estimateMoments(returns, assets, { periodsPerYear: 252, shrinkage: pick(['ledoit-wolf', 0]) }),
    riskFree: 0.05 * random.uniform(),
    bounds: { min: new Array(assets).fill(min), max: new Array(assets).fill(max) },
    cash: pick([
      { min: 0, max: 1 },
      { min: 0, max: 1 },
      { min: 0, max: 0 },
      { min: -0.5, max: 0.3 },
    ]),
  };
  return { problem, excessReturnFloor: 0.15 * random.uniform() - 0.01, volatilityCap: 0.005 + 0.2 * random.uniform() };
}
