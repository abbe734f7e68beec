import { parseDay, seededRandom, type Day } from '@leadline/domain';
import { RowWriter, SOURCE, type History } from '@leadline/series';
import { datesBetween } from '#root/libs/core/strategy/src/schedule.js';
import { historyOf, seriesOf } from '#root/libs/core/strategy/src/walk.fixture.js';

export interface Job {
  yaml: string;
  histories: History[];
  assets?: string[];
}

interface Case {
  name: string;
  sizes: [usual: number, large: number];
  job(size: number): Job;
}

export const LAST_DAY = parseDay('2024-12-31');

function walk(name: string, count: number, seed: number, lag = 0): History {
  const random = seededRandom(seed);
  const days = datesBetween('day', LAST_DAY - 2 * count, LAST_DAY).slice(-count);
  let [price, volatility] = [100, 0.005];
  const prices = days.map(() => {
    if (random.uniform() < 0.02) volatility = 0.02 - volatility;
    return (price *= Math.exp(0.0001 + volatility * random.normal()));
  });
  return historyOf(seriesOf(name, 'daily', days, prices), lag);
}

/** Each value comes out again, a little changed, on the days that `revisedOn` gives for its period. */
function revised(history: History, revisedOn: (period: Day) => Day[]): History {
  const releases = Array.from(history.periods, (period) => [period, ...revisedOn(period)]);
  const rows = new RowWriter(releases.flat().length);
  releases.forEach((days, row) =>
    days.forEach((day, vintage) => rows.add(days[0], day, history.values[row] * 0.9999 ** vintage, SOURCE)),
  );
  return { ...history, ...rows.finish() };
}

const walks = (count: number, rows: number): History[] =>
  Array.from({ length: count }, (_, at) => walk(`S${at}`, rows, at + 1));

const daily = (years: number, refit = 'year'): string =>
  `decide: { every: day, from: ${2025 - years}-01-01 }\nrefit: { every: ${refit} }\n`;

const regime = (x: string, states = 2): string => `
features: { x: "${x}" }
regime: { inputs: [x], states: [${Array.from({ length: states }, (_, state) => `s${state}`).join()}] }
signal: { type: regime, state: s0 }
`;

const forecast = (hidden = 8): string => `
features: { x: logdiff(S0), calm: "rolling_std(x, 63)", up: x > 0 }
network: { target: { type: next, of: up }, inputs: [x, calm], hidden: [${hidden}, ${hidden}], epochs: 4, seeds: 2 }
signal: { type: forecast, event: a rise }
`;

const RANKING = `
features: { x: "cross_rank(returns(asset, 21))", y: "returns(asset) - cross_mean(returns(asset))" }
network: { target: { type: rank, horizon: 21 }, inputs: [x, y], hidden: [8], shared: true, head: coral, epochs: 2, seeds: 2 }
signal: { type: ranking }
`;

const ALLOCATION = `
features: { x: logdiff(S0) }
regime: { inputs: [x], states: [s0, s1] }
signal: { type: allocation, state: s0, window: 756, excessReturnFloor: 0.02, volatilityCap: 0.12 }
`;

function withAssets(yaml: string, histories: History[]): Job {
  const assets = histories.map(({ name }) => name);
  return { yaml: `${yaml}assets: [${assets.join()}]`, histories, assets };
}

export const CASES: Case[] = [
  {
    name: 'Ranking: assets',
    sizes: [9, 90],
    job: (assets) => withAssets(daily(4) + RANKING, walks(assets, 2500)),
  },
  {
    name: 'Regime: rows',
    sizes: [6000, 60_000],
    job: (rows) => ({ yaml: daily(5) + regime('logdiff(S0)'), histories: walks(1, rows) }),
  },
  {
    name: 'Regime, refitted monthly: years of decisions',
    sizes: [1, 10],
    job: (years) => ({ yaml: daily(years, 'month') + regime('logdiff(S0)'), histories: walks(1, 4000) }),
  },
  {
    name: 'Regime: states',
    sizes: [2, 8],
    job: (states) => ({ yaml: daily(2) + regime('logdiff(S0)', states), histories: walks(1, 2000) }),
  },
  {
    name: 'Regime on a `mean` of series with different lags: rows',
    sizes: [1500, 15_000],
    job: (rows) => ({
      yaml: daily(2) + regime('mean(logdiff(A), logdiff(B))'),
      histories: [walk('A', rows, 1), walk('B', rows, 2, 3)],
    }),
  },
  {
    name: 'Forecast: years of decisions, on 15,000 rows',
    sizes: [2, 20],
    job: (years) => ({ yaml: daily(years) + forecast(), histories: walks(1, 15_000) }),
  },
  {
    name: 'Forecast: width of two hidden layers',
    sizes: [16, 160],
    job: (width) => ({ yaml: daily(4) + forecast(width), histories: walks(1, 6000) }),
  },
  {
    name: 'Forecast on data revised every day: rows',
    sizes: [1000, 10_000],
    job: (rows) => ({
      yaml: daily(2) + forecast(),
      histories: [revised(walk('S0', rows, 1), (period) => [period + 1, period + 7])],
    }),
  },
  {
    name: 'Forecast on 4,000 prices, all re-adjusted each week: weeks',
    sizes: [26, 260],
    job: (weeks) => {
      const adjustments = Array.from({ length: weeks }, (_, week) => LAST_DAY - 7 * (weeks - week));
      const prices = revised(walk('S0', 4000, 1), (period) => adjustments.filter((day) => day > period));
      return { yaml: daily(5) + forecast(), histories: [prices] };
    },
  },
  {
    name: 'Allocation among nine assets: years of decisions',
    sizes: [1, 10],
    job: (years) => withAssets(daily(years) + ALLOCATION, walks(9, 4000)),
  },
];
