import { seededRandom } from '@leadline/domain';
import { createOptimiser, estimateMoments, type PortfolioProblem } from '@leadline/portfolio';
import { cpuMilliseconds, type Suite } from '../suite';

const DAYS = 756;

/** Daily returns with one common factor. */
function returnsOf(seed: number, assets: number): Float64Array {
  const random = seededRandom(seed);
  const scales = Array.from({ length: assets }, () => 0.001 + 0.015 * random.uniform());
  const market = Array.from({ length: DAYS }, () => random.normal());
  return Float64Array.from(
    market.flatMap((shock) => scales.map((scale) => scale * (0.03 + 0.7 * (shock + random.normal())))),
  );
}

function problemOf(returns: Float64Array, assets: number): PortfolioProblem {
  return {
    moments: estimateMoments(returns, assets, { periodsPerYear: 252 }),
    riskFree: 0.02,
    bounds: { min: new Array<number>(assets).fill(0), max: new Array<number>(assets).fill(1) },
    cash: { min: 0, max: 1 },
  };
}

const suite: Suite = async () => {
  const optimiser = await createOptimiser();
  const rows = [
    { assets: 9, count: 500 },
    { assets: 90, count: 30 },
  ].map(({ assets, count }) => {
    const samples = Array.from({ length: count }, (_, seed) => returnsOf(seed, assets));
    const problems = samples.map((returns) => problemOf(returns, assets));
    const jobs = [
      () => samples.map((returns) => problemOf(returns, assets)),
      () => problems.map((problem) => optimiser.minimiseRisk(problem, { excessReturnFloor: 0.02 })),
      () => problems.map((problem) => optimiser.maximiseReturn(problem, { volatilityCap: 0.12 })),
    ];
    return [String(assets), ...jobs.map((job) => (cpuMilliseconds(job, 3) / count).toFixed(2))];
  });
  return {
    title: 'Portfolio, CPU ms for each problem',
    head: ['Assets', 'Moments', 'Least risk', 'Most return'],
    rows,
  };
};
export default suite;
