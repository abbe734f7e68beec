import { parseDay, type Day, type Decision } from '@leadline/domain';
import { createMarket, type Asset, type Market } from '@leadline/evaluation';
import { contractDays, contractLabel, valueOn, type Snapshot, type Tenor } from '@leadline/series';
import type { PointInTimeData } from '../point-in-time-data';
import { dateOnOrAfter } from '../schedule';
import { readPrices } from './prices';

/** The closes that decisions are traded on: those that a snapshot knows, up to a last day. */
export interface MarketView {
  snapshot: Snapshot;
  until: Day;
}

/** A record runs on all that is known, until its last decision expires. */
export function viewForScoring({ hindsight, setup }: PointInTimeData, last: Decision): MarketView {
  return { snapshot: hindsight, until: dateOnOrAfter(setup.strategy.decide.every, parseDay(last.asOf) + 1) };
}

/** One lot of an FFA is one ship for the whole of its period. */
export function describeContract(period: number, tenor: Tenor): Required<Pick<Asset, 'contract' | 'lotSize'>> {
  return { contract: contractLabel(period, tenor), lotSize: contractDays(period, tenor) };
}

function readAsset(snapshot: Snapshot, name: string): Asset {
  const { periods: days, values: prices } = readPrices(snapshot, name).quotes;
  const closes = snapshot.instrument(name);
  if (!closes || days.length === 0) return { name, days, prices };
  const heldAfter = (cell: number): ReturnType<typeof describeContract> =>
    describeContract(closes.periods[cell], closes.contract.tenor);
  const rolls = [...closes.exits].map(([cell, { price, settled }]) => ({
    day: days[cell],
    price,
    settled,
    ...heldAfter(cell),
  }));
  return { name, days, prices, margined: true, ...heldAfter(0), rolls };
}

/** The real closes of the assets, in their order. `riskFree` names a rate in percent a year. */
export function readMarket({ snapshot, until }: MarketView, assets: string[], riskFree?: string): Market {
  const rate = riskFree === undefined ? undefined : snapshot.column({ kind: 'name', name: riskFree });
  return createMarket(
    assets.map((name) => readAsset(snapshot, name)),
    { until, riskFreeOn: (day) => (rate ? valueOn(rate, day) / 100 || 0 : 0) },
  );
}

/** The market on which a record is scored. */
export function loadMarket(data: PointInTimeData, last: Decision, riskFree?: string): Market {
  const view = viewForScoring(data, last);
  return data.once(['market', view.until, riskFree], () => readMarket(view, data.setup.assets, riskFree));
}
