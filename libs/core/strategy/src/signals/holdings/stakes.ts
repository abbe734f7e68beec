import { formatDay, parseDay, periodIndex, type Day, type Decision } from '@leadline/domain';
import { contractDays, countUpTo, parseContract, quotedPeriod, rollDay } from '@leadline/series';
import type { PointInTimeData } from '../../point-in-time-data';
import { dateOnOrAfter } from '../../schedule';
import { describeContract } from '../../trading/market';
import { driftWeights, growthBetween, lastKnownCell, mapPrices, type Prices } from '../../trading/prices';
import { DEFAULT_CAPITAL } from '../../trading/schema';
import { daysOf } from '../decisions';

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
}

type WeightsOn = (prices: Prices[], date: Day, at: number) => Float64Array;

/** A stake in each asset on each date. The wealth of another strategy is replaced by what that strategy holds. */
export function listStakes(data: PointInTimeData, dates: Day[], weightsOn: WeightsOn): Stake[][] {
  const inner = data.setup.assets.map((asset) => lookThrough(data, asset, dates));
  return mapPrices(data, dates, (prices, date, at) => {
    const weights = weightsOn(prices, date, at);
    return data.setup.assets.flatMap(
      (asset, place) =>
        inner[place]?.[at].map((stake) => ({ ...stake, weight: stake.weight * weights[place] })) ??
        quoteStake(data, asset, prices[place], date, weights[place]),
    );
  });
}

function quoteStake(data: PointInTimeData, asset: string, prices: Prices, date: Day, weight: number): Stake[] {
  const { quotes, contract } = prices;
  const cell = lastKnownCell(quotes, date);
  if (cell < 0) return [];
  const day = quotes.periods[cell];
  const stake = { asset, series: asset, price: quotes.values[cell], priceDate: formatDay(day), weight };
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
  const decidedOn = daysOf(decisions);
  const standing = dates.map((date): Decision | undefined => decisions[countUpTo(decidedOn, date) - 1]);
  if (data.setup.strategy.signal.type === 'position') return standing.map((decision) => positionStakes(data, decision));
  return listStakes(data, dates, (prices, date, at) => {
    const decision = standing[at];
    if (!decision || !('weights' in decision)) return new Float64Array(prices.length);
    return driftWeights(
      Float64Array.from(data.setup.assets, (name) => decision.weights[name] || 0),
      Float64Array.from(prices, (each) => growthBetween(each, parseDay(decision.asOf), date)),
    );
  });
}

function positionStakes({ setup, compiled }: PointInTimeData, decision?: Decision): Stake[] {
  const [{ signal }, target] = [setup.strategy, compiled.signalTarget];
  if (decision?.type !== 'position' || signal.type !== 'position' || target?.type !== 'settlement') return [];
  const { side, contract, price, priceDate = decision.asOf } = decision;
  const { tenor } = parseContract(target.contract);
  const lotSize = contractDays(periodIndex(parseDay(decision.period), tenor), tenor);
  const weight = ({ long: 1, flat: 0, short: -1 }[side] * price * lotSize) / (signal.capital ?? DEFAULT_CAPITAL);
  return [{ asset: target.price, series: target.price, contract, lotSize, price, priceDate, weight }];
}
