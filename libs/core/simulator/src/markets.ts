import { formatDay, weekdayOf, type Day, type Random } from '@leadline/domain';
import { daysBetween, FIRST_DAY, LAST_DAY, rounded, type Table } from './table';

const DAYS_PER_YEAR = 260;
const MOMENTUM_DAYS = 21;

/** Annual mean and volatility, and the correlation with each of the two common factors. */
const ASSETS = [
  { name: 'SIM_BOND_SHORT', mean: 0.025, volatility: 0.02, equity: -0.2, rates: 0.85 },
  { name: 'SIM_BOND_BROAD', mean: 0.037, volatility: 0.045, equity: -0.17, rates: 0.92 },
  { name: 'SIM_EQUITY_US', mean: 0.09, volatility: 0.19, equity: 0.95, rates: 0 },
  { name: 'SIM_EQUITY_SMALL', mean: 0.1, volatility: 0.23, equity: 0.91, rates: 0 },
  { name: 'SIM_EQUITY_EUROPE', mean: 0.08, volatility: 0.25, equity: 0.84, rates: 0 },
  { name: 'SIM_EQUITY_UK', mean: 0.07, volatility: 0.22, equity: 0.84, rates: 0 },
  { name: 'SIM_EQUITY_JAPAN', mean: 0.06, volatility: 0.21, equity: 0.72, rates: 0 },
  { name: 'SIM_EQUITY_EMERGING', mean: 0.1, volatility: 0.24, equity: 0.76, rates: 0 },
  { name: 'SIM_PROPERTY', mean: 0.1, volatility: 0.26, equity: 0.72, rates: 0.1 },
];

function isTradingDay(day: Day): boolean {
  return weekdayOf(day) <= 5 && !/(01-01|12-25)$/.test(formatDay(day));
}

/** Each call gives the next day's scale of all shocks, with a mean square of 1: calm and stormy spells, and odd days. */
function turbulence(random: Random): () => number {
  const [persistence, spells, oddDays] = [0.985, 0.4, 0.22];
  let level = 0;
  return () => {
    level = persistence * level + spells * Math.sqrt(1 - persistence ** 2) * random.normal();
    return Math.exp(level + oddDays * random.normal() - spells ** 2 - oddDays ** 2);
  };
}

export function simulateMarkets(random: Random, momentum: number): Table {
  const days = daysBetween(FIRST_DAY, LAST_DAY).filter(isTradingDay);
  const nextScale = turbulence(random);
  const paths = ASSETS.map(() => ({ price: 100, closes: [] as number[], surprises: [] as number[], recent: 0 }));
  for (let row = 0; row < days.length; row++) {
    const [scale, equityShock, ratesShock] = [nextScale(), random.normal(), random.normal()];
    ASSETS.forEach(({ mean, volatility, equity, rates }, asset) => {
      const path = paths[asset];
      const shock =
        equity * equityShock + rates * ratesShock + Math.sqrt(1 - equity ** 2 - rates ** 2) * random.normal();
      const surprise =
        (momentum * path.recent) / MOMENTUM_DAYS + (volatility / Math.sqrt(DAYS_PER_YEAR)) * scale * shock;
      path.surprises.push(surprise);
      path.recent += surprise - (row < MOMENTUM_DAYS ? 0 : path.surprises[row - MOMENTUM_DAYS]);
      path.price *= 1 + mean / DAYS_PER_YEAR + surprise;
      path.closes.push(rounded(path.price, 4));
    });
  }
  return { days, columns: Object.fromEntries(ASSETS.map(({ name }, asset) => [name, paths[asset].closes])) };
}
