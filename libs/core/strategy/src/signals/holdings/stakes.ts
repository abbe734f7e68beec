import { formatDay, parseDay, periodIndex, type Day, type Decision } from '@leadline/domain';
import { contractDays, countUpTo, parseContract, quotedPeriod, rollDay } from '@leadline/series';
import type { PointInTimeData } from '../../point-in-time-data';
import { dateOnOrAfter } from '../../schedule';
import { describeContract } from '../../trading/market';
import { driftWeights, growthBetween, lastKnownCell, mapPrices, type Prices } from '../../trading/prices';
import { DEFAULT_CAPITAL } from '../../trading/schema';
import { decisionDays } from '../decisions';
import { listPortfolios } from '../ranking/portfolio';
import type { Holding } from './sizing';

/** A share of capital in something that a trader can buy. */
export interface Stake {
  asset: string;
  /** The series of its quotes. Strategies name their instruments as they like, so this is what nets. */
  series: string;
  contract: string | null;
  lotSize: number;
  price: number;
  priceDate: string;
  rollOn?: string;
  weight: number;
  /** Nothing has been decided since the date before that would trade it. */
  isKept: boolean;
}

type HoldingOn = (prices: Prices[], date: Day, at: number) => Holding;

/** A stake in each asset on each date. The wealth of another strategy is replaced by what that strategy holds. */
export function listStakes(data: PointInTimeData, dates: Day[], holdingOn: HoldingOn): Stake[][] {
  const inner = data.setup.assets.map((asset) => lookThrough(data, asset, dates));
  return mapPrices(data, dates, (prices, date, at) => {
    const { weights, kept } = holdingOn(prices, date, at);
    const keptPlaces = new Set(kept);
    return data.setup.assets.flatMap((asset, place) =>
      (inner[place]?.[at] ?? quoteStake(data, asset, prices[place], date)).map((stake) => ({
        ...stake,
        weight: stake.weight * weights[place],
        isKept: stake.isKept && keptPlaces.has(place),
      })),
    );
  });
}

/** The whole of the capital in one asset. */
function quoteStake(data: PointInTimeData, asset: string, prices: Prices, date: Day): Stake[] {
  const { quotes, contract } = prices;
  const cell = lastKnownCell(quotes, date);
  if (cell < 0) return [];
  const day = quotes.periods[cell];
  const stake = {
    asset,
    series: asset,
    price: quotes.values[cell],
    priceDate: formatDay(day),
    weight: 1,
    isKept: true,
  };
  if (!contract) return [{ ...stake, contract: null, lotSize: 1 }];
  const period = quotedPeriod(day, contract);
  const series = data.compiled.instruments.get(asset)?.quotes[contract.ahead] ?? asset;
  const rollsOn = rollDay(period, contract);
  const isDue = rollsOn <= dateOnOrAfter(data.setup.strategy.decide.every, date + 1);
  return [
    { ...stake, series, ...describeContract(period, contract.tenor), ...(isDue && { rollOn: formatDay(rollsOn) }) },
  ];
}

/** Nothing unless the asset is a strategy's wealth. */
function lookThrough(reader: PointInTimeData, asset: string, dates: Day[]): Stake[][] | undefined {
  const upstream = asset.endsWith('.wealth') ? reader.upstream.get(asset.slice(0, -'.wealth'.length)) : undefined;
  if (!upstream) return undefined;
  const { data, decisions } = upstream;
  if (data.setup.strategy.signal.type === 'position') {
    const decidedOn = decisionDays(decisions);
    return dates.map((date) => positionStakes(data, decisions[countUpTo(decidedOn, date) - 1]));
  }
  const portfolios = listWeights(data, decisions);
  const decidedOn = decisionDays(portfolios.map(({ decision }) => decision));
  return listStakes(data, dates, (prices, date, at) => {
    const standing = countUpTo(decidedOn, date) - 1;
    if (standing < 0) return { weights: new Float64Array(prices.length), kept: [...prices.keys()] };
    const since = portfolios.slice(countUpTo(decidedOn, dates[at - 1] ?? date), standing + 1);
    const kept = [...prices.keys()].filter((place) =>
      since.every(
        ({ decision }) => 'withinBand' in decision && decision.withinBand?.includes(data.setup.assets[place]),
      ),
    );
    const growth = Float64Array.from(prices, (each) => growthBetween(each, decidedOn[standing], date));
    return { weights: driftWeights(Float64Array.from(portfolios[standing].weights), growth), kept };
  });
}

/** The decisions that a strategy trades, each with its weights in the order of the assets. */
function listWeights(data: PointInTimeData, decisions: Decision[]): { decision: Decision; weights: number[] }[] {
  const rankings = decisions.filter((decision) => decision.type === 'ranking');
  if (rankings.length > 0) return listPortfolios(data, rankings);
  return decisions.flatMap((decision) =>
    'weights' in decision ? { decision, weights: data.setup.assets.map((asset) => decision.weights[asset] || 0) } : [],
  );
}

function positionStakes({ setup, compiled }: PointInTimeData, decision?: Decision): Stake[] {
  const [{ signal }, target] = [setup.strategy, compiled.signalTarget];
  if (decision?.type !== 'position' || signal.type !== 'position' || target?.type !== 'settlement') return [];
  const { side, contract, price, priceDate = decision.asOf } = decision;
  const { tenor } = parseContract(target.contract);
  const lotSize = contractDays(periodIndex(parseDay(decision.period), tenor), tenor);
  const weight = ({ long: 1, flat: 0, short: -1 }[side] * price * lotSize) / (signal.capital ?? DEFAULT_CAPITAL);
  return [{ asset: target.price, series: target.price, contract, lotSize, price, priceDate, weight, isKept: false }];
}
