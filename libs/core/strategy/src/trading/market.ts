import { parseDay, type Decision } from '@leadline/domain';
import { createMarket, type Market } from '@leadline/evaluation';
import { valueOn } from '@leadline/series';
import type { PointInTimeData } from '../point-in-time-data';
import { dateOnOrAfter } from '../schedule';

/** The real closes of the strategy's assets, in their order, until the last decision expires. */
export function loadMarket(data: PointInTimeData, last: Decision, riskFree?: string): Market {
  const { hindsight, setup } = data;
  const until = dateOnOrAfter(setup.strategy.decide.every, parseDay(last.asOf) + 1);
  return data.once(['market', until, riskFree], () => {
    const rate = riskFree === undefined ? undefined : hindsight.column({ kind: 'name', name: riskFree });
    const assets = setup.assets.map((name) => {
      const { periods, values } = hindsight.series(name);
      return { name, days: periods, prices: values };
    });
    return createMarket(assets, { until, riskFreeOn: (day) => (rate ? valueOn(rate, day) / 100 || 0 : 0) });
  });
}
