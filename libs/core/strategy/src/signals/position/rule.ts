import { firstDayOf, formatDay, type DecisionOf } from '@leadline/domain';
import { contractDays, contractLabel, quotedPeriod, type Instrument } from '@leadline/series';
import type { PointInTimeData } from '../../point-in-time-data';
import type { Prediction } from '../../predictions';
import { unfit, type Unfit } from '../../unfit';
import type { SignalSettings } from '../schema';

/** The cost of trading one lot of so many days at the price. */
export function tradingCost(
  { costBasisPoints, costPerLot = 0 }: SignalSettings<'position'>,
  price: number,
  days: number,
): number {
  return ((Math.abs(price) * costBasisPoints) / 10_000) * days + costPerLot;
}

export function decidePositions(
  settings: SignalSettings<'position'>,
  { contract, quotes }: Instrument,
  data: PointInTimeData,
  predictions: Prediction[],
): (DecisionOf<'position'> | Unfit)[] {
  const name = quotes[contract.ahead] ?? '';
  const { tenor } = contract;
  const latest = data.onEach(
    predictions.map(({ date }) => date),
    (snapshot) => [snapshot.column({ kind: 'name', name })],
    ([{ periods, values }]) => ({ day: periods.at(-1), price: values.at(-1) }),
  );
  return predictions.map(({ date, values: [forShort] }, at) => {
    const { day, price } = latest[at];
    if (day === undefined || price === undefined) return unfit(`${name} had no release yet`);
    const period = quotedPeriod(day, contract);
    const net = Math.abs(forShort) - tradingCost(settings, price, contractDays(period, tenor));
    const side = net <= settings.flatWithin ? 'flat' : forShort > 0 ? 'short' : 'long';
    return {
      asOf: formatDay(date),
      period: formatDay(firstDayOf(period, tenor)),
      type: 'position',
      side,
      contract: contractLabel(period, tenor),
      price,
      priceDate: formatDay(day),
      expectedProfit: side === 'flat' ? 0 : net,
    };
  });
}
