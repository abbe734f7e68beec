// Runs one case of the scaling benchmark in a process of its own, and prints what it measured.
import { runBacktest, hashJson, latestSignal, planRefits, type Choices } from '@leadline/strategy';
import { byNameOf, strategyOf, walkOf } from '#root/libs/core/strategy/src/walk.fixture.js';
import { CASES, LAST_DAY } from './scaling-cases';

export interface Measured {
  backtest: number;
  call: number;
  megabytes: number;
  /** Of the whole backtest, for checking that a change moved nothing. */
  hash: string;
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

const [index, size] = process.argv.slice(2).map(Number);
const { yaml, histories, assets = [] } = CASES[index].job(size);
const setup = { strategy: strategyOf(yaml), assets };

const start = cpuSeconds();
const portfolios: Choices = new Map();
const walk = { ...(await walkOf(setup, byNameOf(histories), LAST_DAY)), portfolios };
const backtest = await runBacktest(walk, {
  from: -Infinity,
  knownBy: LAST_DAY,
  fits: walk.refits.at(-1)?.fits ?? new Map(),
  live: [],
});
if (backtest.gaps.length > 0) throw new Error(backtest.gaps[0].reason);

const middle = cpuSeconds();
const segments = planRefits(setup, walk.histories, { to: LAST_DAY });
// A new day changes the last segment's key, so the cache has none of its portfolios.
for (const date of segments[segments.length - 1].dates) portfolios.delete(date);
const call = await latestSignal(walk, LAST_DAY);

const measured: Measured = {
  backtest: middle - start,
  call: cpuSeconds() - middle,
  megabytes: process.resourceUsage().maxRSS / 1024,
  hash: hashJson(backtest, call, segments),
};
console.log(JSON.stringify(measured));
