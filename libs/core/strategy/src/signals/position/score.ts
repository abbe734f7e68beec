import type { Day, Exhibit, Scores } from '@leadline/domain';
import { mean, measurePerformance, mse, sharpe, type Simulation } from '@leadline/evaluation';
import { contractDays, contractLabel, quotedPeriods, valueOn, type Instrument, type Tenor } from '@leadline/series';
import type { PointInTimeData } from '../../point-in-time-data';
import { viewForScoring } from '../../trading/market';
import { decisionDays, joinBaselines, mapValues } from '../decisions';
import type { Scoring } from '../kind';
import type { SignalSettings } from '../schema';
import { ContractHistory } from './contracts';
import { tradingCost } from './rule';
import { LOTS, PositionAccount, type Fill, type Position } from './trade';

/** A fill whose contract has settled. Amounts are for one day of the contract. */
interface SettledFill extends Fill {
  shortProfit: number;
  cost: number;
}

/** Each decision is scored as if held to settlement, and together they are marked to market as one lot. */
export function scorePositions(
  settings: SignalSettings<'position'>,
  instrument: Instrument,
  data: PointInTimeData,
  decisions: Position[],
): Scoring | undefined {
  const { tenor } = instrument.contract;
  const history = data.once(['contracts'], () => new ContractHistory(instrument, data.hindsight));
  const { until } = viewForScoring(data, decisions[decisions.length - 1]);
  const account = new PositionAccount(settings, history, decisions, until);
  const costOfDayLot = (price: number, period: number): number =>
    tradingCost(settings, price, contractDays(period, tenor)) / contractDays(period, tenor);
  const settled = account.fills.flatMap((fill): SettledFill[] => {
    const settlement = history.settlements.get(fill.period);
    const cost = costOfDayLot(fill.price, fill.period);
    return settlement ? [{ ...fill, shortProfit: fill.price - settlement.price, cost }] : [];
  });
  if (settled.length === 0) return undefined;

  const ours = decisions.map(({ side }) => LOTS[side]);
  const theirs = baselineLots(instrument, history, data, decisions, account.fills);
  const scoreLots = (lots: number[]): Scores => ({
    profit: mean(listProfits(settled, lots)),
    hitRate: mean(settled.flatMap(({ at, shortProfit }) => (lots[at] === 0 ? [] : Number(lots[at] * shortProfit < 0)))),
    ...measureAmounts(account.follow(lots, 'day-lot')),
  });
  const expected = settled.map(({ at, period }) => {
    const { expectedProfit, price } = decisions[at];
    return -ours[at] * (expectedProfit / contractDays(period, tenor) + costOfDayLot(price, period));
  });
  const realised = settled.map(({ shortProfit }) => shortProfit);
  const overlap = Math.round(settled.length / new Set(settled.map(({ period }) => period)).size);
  return {
    scores: { ...scoreLots(ours), mse: mse(expected, realised) },
    baselines: mapValues(theirs, scoreLots),
    contest: {
      score: 'profit',
      metric: 'mean',
      dates: decisionDays(settled.map(({ at }) => decisions[at])),
      actual: realised,
      strategy: listProfits(settled, ours),
      baselines: mapValues(theirs, (lots) => listProfits(settled, lots)),
      overlap,
    },
    trading: {
      profits: listProfits(settled, ours),
      overlap,
      simulation: account.follow(ours),
      inDayLots: () => account.follow(ours, 'day-lot'),
    },
    exhibits: () => contractExhibits(settled, tenor, expected, { strategy: ours, ...theirs }),
  };
}

function listProfits(fills: SettledFill[], lots: number[]): number[] {
  return fills.map(({ at, shortProfit, cost }) => -lots[at] * shortProfit - Math.abs(lots[at]) * cost || 0);
}

/** A position has a fixed size, so its daily figures are amounts of money and do not compound. */
function measureAmounts(simulation: Simulation): Scores {
  const { wealth, closesPerYear, inputs } = simulation;
  const { capital = 1 } = inputs[2];
  const profits = wealth.map((now, row) => (now - (wealth[row - 1] ?? 1)) * capital);
  let [total, peak, drawdown] = [0, 0, 0];
  for (const profit of profits) {
    peak = Math.max(peak, (total += profit));
    drawdown = Math.max(drawdown, peak - total);
  }
  const exposures = inputs[1].map((target) => Array.from(target.exposures, Math.sign));
  const changes = exposures.map((now, at) =>
    now.reduce((sum, lots, asset) => sum + Math.abs(lots - (exposures[at - 1]?.[asset] ?? 0)), 0),
  );
  return {
    sharpe: sharpe(profits, closesPerYear),
    drawdown,
    worstDay: profits.reduce((worst, profit) => Math.min(worst, profit), Infinity),
    turnover: (changes.reduce((sum, lots) => sum + lots, 0) * closesPerYear) / profits.length,
    breakEvenBasisPoints: measurePerformance(simulation).breakEvenBasisPoints,
  };
}

/** The lots that each baseline would hold at each decision. */
function baselineLots(
  { spot }: Instrument,
  history: ContractHistory,
  data: PointInTimeData,
  decisions: Position[],
  fills: Fill[],
): Record<string, number[]> {
  const dates = decisionDays(decisions);
  const spots = data.once(['spots', dates], () =>
    data.onEach(
      dates,
      (snapshot) => [snapshot.column({ kind: 'name', name: spot })],
      ([index], date) => valueOn(index, date),
    ),
  );
  const seasonal = learnSeasons(history);
  const periods = new Map(fills.map(({ at, period }) => [at, period]));
  return joinBaselines(
    {
      'always long': decisions.map(() => LOTS.long),
      'always short': decisions.map(() => LOTS.short),
      'sign of the basis': decisions.map(({ price }, at) => Math.sign(spots[at] - price) || 0),
      'learned seasonal': dates.map((date, at) => seasonal(periods.get(at) ?? NaN, date)),
    },
    Object.fromEntries(
      data.declaredBaselines(dates).map(([name, values]) => [name, values.map((value) => Math.sign(value) || 0)]),
    ),
  );
}

function averageByPeriod(periods: ArrayLike<number>, valueAt: (at: number) => number): Map<number, number> {
  const groups = new Map<number, number[]>(Array.from(periods, (period) => [period, []]));
  for (let at = 0; at < periods.length; at++) groups.get(periods[at])?.push(valueAt(at));
  return new Map([...groups].map(([period, values]) => [period, mean(values)]));
}

const PERIODS_PER_YEAR = { monthly: 12, quarterly: 4, annual: 1 };

/** Gives the side that had paid, by a date, in the same period of earlier years. */
function learnSeasons({ quotes, contract, settlements }: ContractHistory): (period: number, date: Day) => number {
  const meanQuotes = averageByPeriod(quotedPeriods(quotes.periods, contract), (cell) => quotes.values[cell]);
  const { tenor } = contract;
  const past = [...settlements].flatMap(([period, { price, released }]) => {
    const quote = meanQuotes.get(period);
    return quote === undefined ? [] : { period, released, longProfit: (price - quote) * contractDays(period, tenor) };
  });
  return (period, date) => {
    const alike = past.filter(
      (each) => (period - each.period) % PERIODS_PER_YEAR[tenor] === 0 && each.released <= date,
    );
    return Math.sign(alike.reduce((sum, { longProfit }) => sum + longProfit, 0));
  };
}

function contractExhibits(
  fills: SettledFill[],
  tenor: Tenor,
  expected: number[],
  lots: Record<string, number[]>,
): Record<string, Exhibit> {
  const periods = fills.map(({ period }) => period);
  const predicted = averageByPeriod(periods, (at) => expected[at]);
  const realised = [...averageByPeriod(periods, (at) => fills[at].shortProfit)];
  const totals = mapValues(lots, (each) => {
    const profits = listProfits(fills, each);
    let total = 0;
    return [...averageByPeriod(periods, (at) => profits[at]).values()].map((profit) => (total += profit));
  });
  return {
    shortProfits: realised.map(([period, profit]) => ({
      contract: contractLabel(period, tenor),
      predicted: predicted.get(period) ?? null,
      realised: profit,
    })),
    cumulativeProfit: realised.map(([period], at) => ({
      contract: contractLabel(period, tenor),
      ...mapValues(totals, (each) => each[at]),
    })),
  };
}
