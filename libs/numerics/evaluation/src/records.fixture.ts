/** Shapes of record that fool a plain t-test. Each gives a strategy the lead `planted` over its baselines; 0 is pure noise. */

const draws = (count, draw) => Array.from({ length: count }, (_, index) => draw(index));
const zeros = (count) => new Array(count).fill(0);
const overZero = (strategy, overlap = 1) => ({
  metric: 'mean',
  strategy,
  baselines: { none: zeros(strategy.length) },
  overlap,
});

/** With unit variance. */
function persistent(random, count, persistence) {
  let level = random.normal();
  return draws(count, () => (level = persistence * level + Math.sqrt(1 - persistence ** 2) * random.normal()));
}

function recessions(random, months) {
  let inside = false;
  return draws(months, () => Number((inside = random.uniform() < (inside ? 0.91 : 0.015))));
}

/** Two forecasters with persistent errors of the same size. */
function brierScores(random, months, planted) {
  const outcomes = recessions(random, months);
  const scores = (skill) =>
    persistent(random, months, 0.85).map((error, month) => {
      const logit = (outcomes[month] ? skill - 1 : -skill - 1) + 1.5 * error;
      return -((1 / (1 + Math.exp(-logit)) - outcomes[month]) ** 2);
    });
  return { metric: 'mean', strategy: scores(1.5 + planted), baselines: { rival: scores(1.5) }, overlap: 1 };
}

/** Each day's position is paid by its quarter's one skewed settlement, and next quarter's shares part of the shock. */
function settlements(random, quarters, planted, sides) {
  const shocks = draws(quarters + 1, () => 0.3 * random.normal());
  const profits = sides.map((side, day) => {
    const [quarter, left] = [Math.floor(day / 63), 1 - (day % 63) / 63];
    return planted + side * (Math.exp(left * shocks[quarter] + shocks[quarter + 1] - 0.045 * (1 + left ** 2)) - 1);
  });
  return overZero(profits, 63);
}

function overlappingSums(random, days, planted) {
  const shocks = draws(days + 21, () => random.normal() / Math.sqrt(21));
  return overZero(
    draws(days, (day) => shocks.slice(day, day + 21).reduce((sum, shock) => sum + shock, planted)),
    21,
  );
}

/** Correlated, with clustered volatility, and the strategy at twice the baseline's risk. */
function dailyReturns(random, days, planted) {
  const scales = persistent(random, days, 0.98).map((level) => 0.005 * Math.exp(0.5 * level));
  const market = draws(days, () => random.normal());
  const fund = (risk, extra) =>
    scales.map((scale, day) => risk * (0.0002 + extra + scale * (0.9 * market[day] + 0.44 * random.normal())));
  return { metric: 'sharpe', strategy: fund(2, planted), baselines: { mix: fund(1, 0) }, overlap: 1 };
}

export const RECORDS = {
  '16 independent outcomes': (random, size) => overZero(draws(16, () => 1.4 * size + random.normal())),
  '160 independent outcomes': (random, size) => overZero(draws(160, () => 0.3 * size + random.normal())),
  '40 small gains and rare large losses': (random, size) =>
    overZero(draws(40, () => 0.8 * size + 1 + Math.log(1 - random.uniform()))),
  '300 months with autocorrelation 0.9': (random, size) =>
    overZero(persistent(random, 300, 0.9).map((value) => value + 1.2 * size)),
  '500 months of a slow drift under noise': (random, size) =>
    overZero(persistent(random, 500, 0.95).map((value) => 0.7 * size + 0.6 * value + random.normal())),
  '120 months of Brier scores': (random, size) => brierScores(random, 120, 5 * size),
  '500 months of Brier scores': (random, size) => brierScores(random, 500, 1.5 * size),
  '500 months of gains that recessions take back': (random, size) =>
    overZero(recessions(random, 500).map((inside) => 0.3 * size + 0.015 / 0.105 - inside + 0.1 * random.normal())),
  '59 quarters of daily FFA positions': (random, size) =>
    settlements(random, 59, 0.14 * size, persistent(random, 59 * 63, 0.98).map(Math.sign)),
  '16 quarters always short': (random, size) => settlements(random, 16, 0.6 * size, new Array(16 * 63).fill(-1)),
  '2,000 days of 21-day outcomes': (random, size) => overlappingSums(random, 2000, 0.4 * size),
  '2,500 days of returns, by Sharpe ratio': (random, size) => dailyReturns(random, 2500, 0.0003 * size),
};
