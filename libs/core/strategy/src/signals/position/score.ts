import { parseDay, periodIndex, type Day, type DecisionOf, type Exhibit, type Scores } from '@leadline/domain';
import { mean, mse, sharpe } from '@leadline/evaluation';
import { countUpTo, quarterLabel, quotedQuarter, valueOn, type Column, type Quarter } from '@leadline/series';
import type { Target } from '../../targets/registry';
import type { PointInTimeData } from '../../point-in-time-data';
import { daysOfQuarter, settlementsOf, shortProfit, type Settlement } from '../../targets/settlement';
import { daysOf, mapValues } from '../decisions';
import type { Scoring } from '../kind';
import type { SignalSettings } from '../schema';
import { tradingCost } from './rule';

type Position = DecisionOf<'position'>;
type Contract = Extract<Target, { type: 'settlement' }>;

/** A decision, filled at the next quote. Amounts are for one day of the contract. */
interface Trade {
  decision: Position;
  quarter: Quarter;
  shortProfit: number;
  cost: number;
}

/** The share of a short's profit that each side earns. */
const SIGN = { short: 1, flat: 0, long: -1 };

export function scorePositions(
  rule: SignalSettings<'position'>,
  contract: Contract,
  data: PointInTimeData,
  decisions: Position[],
): Scoring | undefined {
  const costOf = (price: number): number => tradingCost(rule, price);
  const quotes = data.hindsight.series(contract.price);
  const settlements = settlementsOf(data.hindsight.series(contract.spot));
  const trades = fill(decisions, quotes, settlements, costOf);
  if (trades.length === 0) return undefined;

  const dates = daysOf(trades.map(({ decision }) => decision));
  const spots = data.once(['spots', dates], () =>
    data.onEach(
      dates,
      (snapshot) => [snapshot.series(contract.spot)],
      ([spot], date) => valueOn(spot, date),
    ),
  );
  const seasonal = seasonalSigns(quotes, settlements);
  const ours = trades.map(({ decision }) => SIGN[decision.side]);
  const theirs: Record<string, number[]> = {
    'always long': trades.map(() => SIGN.long),
    'always short': trades.map(() => SIGN.short),
    'sign of the basis': trades.map(({ decision }, at) => Math.sign(decision.price - spots[at]) || 0),
    'learned seasonal': trades.map(({ quarter }, at) => seasonal(quarter, dates[at])),
    ...Object.fromEntries(
      data.declaredBaselines(dates).map(([name, values]) => [name, values.map((value) => -Math.sign(value) || 0)]),
    ),
  };
  const expected = trades.map(
    ({ decision, quarter }, at) =>
      ours[at] * (decision.expectedProfit / daysOfQuarter(quarter) + costOf(decision.price)),
  );
  const overlap = Math.round(trades.length / new Set(trades.map(({ quarter }) => quarter)).size);
  return {
    scores: {
      ...scoresOf(trades, ours),
      mse: mse(
        expected,
        trades.map((trade) => trade.shortProfit),
      ),
    },
    baselines: mapValues(theirs, (signs) => scoresOf(trades, signs)),
    contest: {
      score: 'profit',
      metric: 'mean',
      strategy: profitsOf(trades, ours),
      baselines: mapValues(theirs, (signs) => profitsOf(trades, signs)),
      overlap,
    },
    trading: { profits: profitsOf(trades, ours), overlap },
    exhibits: () => exhibitsOf(trades, expected, { strategy: ours, ...theirs }),
  };
}

/** Of decisions that would fill at the same quote, the last stands. One whose contract has rolled by then is not filled. */
function fill(
  decisions: Position[],
  quotes: Column,
  settlements: ReadonlyMap<Quarter, Settlement>,
  costOf: (price: number) => number,
): Trade[] {
  const cells = daysOf(decisions).map((day) => countUpTo(quotes.periods, day));
  return decisions.flatMap((decision, at) => {
    const [cell, quarter] = [cells[at], periodIndex(parseDay(decision.period), 'quarterly')];
    if (
      cell === cells[at + 1] ||
      cell === quotes.periods.length ||
      quotedQuarter(quotes.periods[cell]) !== quarter ||
      !settlements.has(quarter)
    )
      return [];
    const price = quotes.values[cell];
    return [
      {
        decision,
        quarter,
        shortProfit: shortProfit(price, quarter, settlements) / daysOfQuarter(quarter),
        cost: costOf(price),
      },
    ];
  });
}

function byQuarter<Item extends { quarter: Quarter }>(
  items: Item[],
  valueOf: (item: Item, at: number) => number,
): Map<Quarter, number> {
  const groups = new Map<Quarter, number[]>(items.map(({ quarter }) => [quarter, []]));
  items.forEach((item, at) => groups.get(item.quarter)?.push(valueOf(item, at)));
  return new Map([...groups].map(([quarter, values]) => [quarter, mean(values)]));
}

/** The side that had paid, by a date, in the same quarter of earlier years. */
function seasonalSigns(
  quotes: Column,
  settlements: ReadonlyMap<Quarter, Settlement>,
): (quarter: Quarter, date: Day) => number {
  const quoted = Array.from(quotes.periods, (day, cell) => ({
    quarter: quotedQuarter(day),
    price: quotes.values[cell],
  }));
  const past = [...byQuarter(quoted, ({ quarter, price }) => shortProfit(price, quarter, settlements))];
  return (quarter, date) => {
    const alike = past.filter(
      ([earlier]) => earlier % 4 === quarter % 4 && (settlements.get(earlier)?.released ?? Infinity) <= date,
    );
    return Math.sign(mean(alike.map(([, profit]) => profit))) || 0;
  };
}

function profitsOf(trades: Trade[], signs: number[]): number[] {
  return trades.map((trade, at) => signs[at] * trade.shortProfit - Math.abs(signs[at]) * trade.cost);
}

function runningTotals(trades: Trade[], signs: number[]): number[] {
  const profits = profitsOf(trades, signs);
  let total = 0;
  return [...byQuarter(trades, (_, at) => profits[at]).values()].map((profit) => (total += profit));
}

function scoresOf(trades: Trade[], signs: number[]): Scores {
  const totals = runningTotals(trades, signs);
  let peak = 0;
  return {
    profit: mean(profitsOf(trades, signs)),
    hitRate: mean(trades.flatMap((trade, at) => (signs[at] === 0 ? [] : Number(signs[at] * trade.shortProfit > 0)))),
    sharpe: sharpe(
      totals.map((total, at) => total - (totals[at - 1] ?? 0)),
      4,
    ),
    drawdown: Math.max(...totals.map((total) => (peak = Math.max(peak, total)) - total)),
  };
}

function exhibitsOf(trades: Trade[], expected: number[], signs: Record<string, number[]>): Record<string, Exhibit> {
  const predicted = byQuarter(trades, (_, at) => expected[at]);
  const realised = [...byQuarter(trades, (trade) => trade.shortProfit)];
  const totals = mapValues(signs, (each) => runningTotals(trades, each));
  return {
    shortProfits: realised.map(([quarter, profit]) => ({
      contract: quarterLabel(quarter),
      predicted: predicted.get(quarter) ?? null,
      realised: profit,
    })),
    cumulativeProfit: realised.map(([quarter], at) => ({
      contract: quarterLabel(quarter),
      ...mapValues(totals, (each) => each[at]),
    })),
  };
}
