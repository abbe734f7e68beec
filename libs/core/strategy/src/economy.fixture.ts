import { firstDayOf, lastDayOf, seededRandom, weekdayOf } from '@leadline/domain';
import { historyOf, seriesOf } from './walk.fixture';

/**
 * A monthly two-state economy. A and B fall by `depth` deviations in a recession, and REC marks those months.
 * The daily STOCKS and BONDS follow it when `marketsFollow` is set.
 */
export function economy(
  seed: number,
  { from = 1960, to = 2020, depth = 2, marketsFrom = 1990, marketsFollow = false } = {},
) {
  const random = seededRandom(seed);
  const months = Array.from({ length: (to - from) * 12 }, (_, at) => from * 12 + at);
  let inRecession = false;
  const states = months.map(() => Number((inRecession = random.uniform() < (inRecession ? 0.92 : 0.04))));
  const monthly = (name: string, values: number[], lag: number) =>
    historyOf(
      seriesOf(
        name,
        'monthly',
        months.map((month) => firstDayOf(month, 'monthly')),
        values,
      ),
      lag,
    );
  const noisy = () => states.map((state) => random.normal() - depth * state);

  const days = months.flatMap((month, at) => {
    const [first, last] = [firstDayOf(month, 'monthly'), lastDayOf(month, 'monthly')];
    const all =
      month < marketsFrom * 12
        ? []
        : Array.from({ length: last - first + 1 }, (_, offset) => ({ day: first + offset, state: states[at] }));
    return all.filter(({ day }) => weekdayOf(day) <= 5);
  });
  const prices = (name: string, volatility: number, drift: (state: number) => number) => {
    let price = 100;
    return historyOf(
      seriesOf(
        name,
        'daily',
        days.map(({ day }) => day),
        days.map(({ state }) => (price *= Math.exp(drift(state) + volatility * random.normal()))),
      ),
    );
  };
  return [
    monthly('A', noisy(), 5),
    monthly('B', noisy(), 35),
    monthly('REC', states, 365),
    prices('STOCKS', 0.01, (state) => (marketsFollow ? (state ? -0.003 : 0.0025) : 0.0003)),
    prices('BONDS', 0.003, () => 0.00005),
  ];
}
