import type { Day, Leg } from '@leadline/domain';
import type { PointInTimeData } from '../../point-in-time-data';
import type { Holding } from './sizing';
import { listStakes, type Stake } from './stakes';

/** The most legs that one walk lists. Past it, the oldest decisions have their weights and no legs. */
const MOST_LEGS = 100_000;

type Position = Stake & { lots: number };

/** The orders of each decision: what to hold in whole lots, and how that differs from the decision before. */
export function listLegs(capital: number, data: PointInTimeData, dates: Day[], holdings: Holding[]): Leg[][] {
  const { assets } = data.setup;
  const skipped = Math.max(0, dates.length - Math.max(2, Math.floor(MOST_LEGS / assets.length)));
  const stakes = listStakes(data, dates.slice(skipped), (_, __, at) => holdings[skipped + at]);
  let held = new Map<string, Position[]>();
  const legs = stakes.map((today) => {
    const netted = [...net(today)].map(([series, own]) => order(own, held.get(series) ?? [], capital));
    held = new Map(netted.map(({ positions }) => [positions[0].series, positions]));
    return netted.flatMap(({ orders }) => orders);
  });
  // The first row after a cut has nothing to be compared with.
  return dates.map((_, at) => (skipped > 0 && at <= skipped ? [] : legs[at - skipped]));
}

/** By series, with the stakes in one contract added up at the newest of their prices. */
function net(stakes: Stake[]): Map<string, Stake[]> {
  const bySeries = new Map<string, Stake[]>();
  for (const stake of stakes) {
    const others = bySeries.get(stake.series) ?? [];
    const same = others.find(({ contract }) => contract === stake.contract);
    const newest = same && same.priceDate >= stake.priceDate ? same : stake;
    const sum = same
      ? { ...newest, asset: same.asset, weight: stake.weight + same.weight, isKept: stake.isKept && same.isKept }
      : stake;
    bySeries.set(stake.series, [...others.filter((other) => other !== same), sum]);
  }
  return bySeries;
}

/** The orders for one series. A contract that was held and is no longer quoted there is rolled, or else closed. */
function order(stakes: Stake[], before: Position[], capital: number): { positions: Position[]; orders: Leg[] } {
  const leaving = before.filter((old) => old.lots !== 0 && !stakes.some(({ contract }) => contract === old.contract));
  const orders: Leg[] = [];
  const positions = stakes.map((stake) => {
    const { asset, contract, price, priceDate, rollOn, lotSize, weight } = stake;
    const same = before.find((old) => old.contract === contract);
    const lots = same && stake.isKept ? same.lots : roundLots((weight * capital) / (price * lotSize));
    const rolled = same ? undefined : leaving.shift();
    const change = lots - ((same ?? rolled)?.lots ?? 0);
    const action = rolled && rolled.lots * lots > 0 ? 'roll' : change > 0 ? 'buy' : change < 0 ? 'sell' : 'hold';
    if (weight !== 0 || change !== 0 || contract !== null)
      orders.push({
        ...{ asset, contract, lots, price, priceDate, action, change, lotSize },
        ...(rolled?.contract && { rolledFrom: rolled.contract }),
        ...(rollOn && { rollOn }),
      });
    return { ...stake, lots };
  });
  for (const { asset, contract, price, priceDate, lotSize, lots } of leaving)
    orders.push({
      asset,
      contract,
      lots: 0,
      price,
      priceDate,
      action: lots > 0 ? 'sell' : 'buy',
      change: -lots,
      lotSize,
    });
  return { positions, orders };
}

/** A short rounds as a long does. */
function roundLots(lots: number): number {
  return Math.sign(lots) * Math.round(Math.abs(lots)) || 0;
}
