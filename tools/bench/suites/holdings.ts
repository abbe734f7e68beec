import { formatDay, parseDay, seededRandom, type Backtest } from '@leadline/domain';
import { simulate } from '@leadline/evaluation';
import { provide, python, TestWorkspace } from '@leadline/testing';
import { predictSignal } from '#root/libs/core/strategy/src/graph/signal-input.js';
import { PointInTimeData } from '#root/libs/core/strategy/src/point-in-time-data.js';
import { datesBetween } from '#root/libs/core/strategy/src/schedule.js';
import { readWishes } from '#root/libs/core/strategy/src/signals/holdings/rule.js';
import { readMarket } from '#root/libs/core/strategy/src/trading/market.js';
import { byNameOf, historyOf, seriesOf, strategyOf } from '#root/libs/core/strategy/src/walk.fixture.js';
import { cpuMilliseconds, range, type Suite } from '../suite';
import { timeCommand } from '../timed-command';

const [ASSETS, DAYS, LOOKBACK, COST] = [500, 5000, 60, 10];
const LAST_DAY = parseDay('2024-11-29');

const days = datesBetween('day', LAST_DAY - 2 * DAYS, LAST_DAY).slice(-DAYS);
const assets = range(ASSETS).map((asset) => `S${asset}`);
const STRATEGY = `decide: { every: day, from: ${formatDay(days[LOOKBACK])} }
assets: { feed: wide }
signal: { type: holdings, from: 'sign(returns(asset, ${LOOKBACK})) / ${ASSETS}', costBasisPoints: ${COST} }
`;

function randomWalks(): number[][] {
  const random = seededRandom(1);
  return assets.map(() => {
    let price = 100;
    return days.map(() => Number((price *= 1 + random.normal() / 100).toPrecision(6)));
  });
}

/** What vectorbt is timed on: from prices in memory to the daily wealth. */
function evaluateAndSimulate(prices: number[][]): number {
  const setup = { strategy: strategyOf(STRATEGY), assets };
  const loaded = assets.map((name, at) => historyOf(seriesOf(name, 'daily', days, prices[at])));
  return cpuMilliseconds(() => {
    // Fresh objects, so that no pass finds what an earlier one worked out about a series.
    const histories = byNameOf(loaded.map((history) => ({ ...history })));
    const { made } = predictSignal({ setup, histories, dates: [days.slice(LOOKBACK)], outputs: new Map() });
    const targets = readWishes(assets, made).map((exposures, at) => ({ from: made[at].date + 1, exposures }));
    const snapshot = new PointInTimeData(setup, histories, LAST_DAY).hindsight;
    return simulate(readMarket({ snapshot, until: LAST_DAY }, assets), targets, { costBasisPoints: COST });
  });
}

const suite: Suite = async () => {
  provide('vectorbt');
  const prices = randomWalks();
  const job = { prices, lookback: LOOKBACK, weight: 1 / ASSETS, costBasisPoints: COST, repeats: 5 };
  const peer = python(new URL('../peers/momentum.py', import.meta.url), job, 'vectorbt') as {
    wealth: number[];
    milliseconds: number;
  };
  const ours = evaluateAndSimulate(prices);

  const workspace = new TestWorkspace();
  try {
    const lines = days.map((day, row) => [formatDay(day), ...prices.map((closes) => closes[row])]);
    workspace.write({
      'data/wide.csv': [['date', ...assets], ...lines].join('\n'),
      'feeds/wide.yaml': 'source: file\npath: data/wide.csv\n',
      'strategies/momentum.yaml': STRATEGY,
    });
    await workspace.json('ingest');
    const {
      wall,
      cpu = NaN,
      megabytes = NaN,
      stdout,
    } = await timeCommand(workspace, ['backtest', 'momentum', '--json']);
    const { daily } = (JSON.parse(stdout) as Backtest).exhibits;
    const theirs = peer.wealth.slice(-daily.length);
    const gap = Math.max(...daily.map(({ wealth }, row) => Math.abs(Number(wealth) - theirs[row])));
    return {
      title: `A daily momentum rule on ${ASSETS} assets over ${DAYS} days`,
      head: ['Measure', 'Result'],
      rows: [
        ['vectorbt after compiling, CPU ms', peer.milliseconds.toFixed(0)],
        ['Evaluated and simulated, CPU ms', `${ours.toFixed(0)} (${(peer.milliseconds / ours).toFixed(1)}x)`],
        ['`backtest --json`', `${wall.toFixed(1)} s, ${cpu.toFixed(1)} s of CPU, ${megabytes.toFixed(0)} MB`],
        [`Largest gap to vectorbt's wealth, over ${daily.length} days`, gap.toExponential(1)],
      ],
    };
  } finally {
    await workspace.remove();
  }
};
export default suite;
