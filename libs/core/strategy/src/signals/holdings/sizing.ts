import type { Day } from '@leadline/domain';
import type { PointInTimeData } from '../../point-in-time-data';
import { driftWeights, growthBetween, lastKnownCell, mapPrices, type Prices } from '../../trading/prices';
import type { SignalSettings } from '../schema';

type Settings = SignalSettings<'holdings'>;

/** What to hold after one decision, in the order of the strategy's assets. */
export interface Holding {
  weights: Float64Array;
  /** The assets that are left as they are, because they are inside the band. */
  kept: number[];
}

/** A price that has hardly moved would otherwise call for any leverage. */
const DEFAULT_MAX_GROSS = 10;
const DAYS_PER_YEAR = 365.25;

/** Turns each date's wished weights into holdings: scaled to the volatility target, limited, and held inside the band. */
export function sizeHoldings(
  settings: Settings,
  data: PointInTimeData,
  dates: Day[],
  wishes: Float64Array[],
): Holding[] {
  const { volatilityTarget, volatilityDays, band } = settings;
  const targets = (
    volatilityTarget === undefined
      ? wishes
      : mapPrices(data, dates, (prices, date, at) =>
          scaleToVolatility(wishes[at], prices, date, volatilityTarget, volatilityDays),
        )
  ).map((weights) => applyLimits(settings, weights));
  if (band === 0) return targets.map((weights) => ({ weights, kept: [] }));

  const growth = data.once(['growth', dates], () =>
    mapPrices(data, dates, (prices, date, at) =>
      Float64Array.from(prices, (each) => growthBetween(each, dates[at - 1] ?? date, date)),
    ),
  );
  let held: Float64Array = new Float64Array(data.setup.assets.length);
  return targets.map((target, at) => {
    const holding = applyBand(settings, target, driftWeights(held, growth[at]));
    held = holding.weights;
    return holding;
  });
}

export function scaleWeights(weights: Float64Array, factor: number): Float64Array {
  const scaled = new Float64Array(weights.length);
  for (let asset = 0; asset < weights.length; asset++) scaled[asset] = weights[asset] * factor || 0;
  return scaled;
}

function sumGross(weights: Float64Array): number {
  let gross = 0;
  for (let asset = 0; asset < weights.length; asset++) gross += Math.abs(weights[asset]);
  return gross;
}

/**
 * Scales all the weights by one factor, so that the portfolio would have had the target volatility over the last days.
 * Wishes whose gross sum is below 1 take that share of the target, so that half a signal is half the risk.
 */
function scaleToVolatility(
  wishes: Float64Array,
  prices: Prices[],
  date: Day,
  target: number,
  days: number,
): Float64Array {
  const start = date - days;
  const returnsByDay = new Float64Array(days);
  const weights = wishes.map((wish, asset) => {
    if (wish === 0) return 0;
    const { periods, values } = prices[asset].adjusted;
    // An asset that is younger than the window has no volatility to go by.
    if (!(periods[0] <= start)) return 0;
    for (let cell = lastKnownCell(prices[asset].adjusted, date); periods[cell] > start; cell--)
      returnsByDay[Math.max(0, date - periods[cell])] += wish * (values[cell] / values[cell - 1] - 1);
    return wish;
  });
  const squares = returnsByDay.reduce((sum, daily) => sum + daily * daily, 0);
  const volatility = Math.sqrt((squares * DAYS_PER_YEAR) / days);
  const scale = volatility > 0 ? (target * Math.min(1, sumGross(weights))) / volatility : 0;
  return scaleWeights(weights, scale);
}

function readLimits({
  maxWeight = Infinity,
  maxGross,
  volatilityTarget,
}: Settings): Record<'maxWeight' | 'maxGross', number> {
  return { maxWeight, maxGross: maxGross ?? (volatilityTarget === undefined ? Infinity : DEFAULT_MAX_GROSS) };
}

function applyLimits(settings: Settings, weights: Float64Array): Float64Array {
  const { maxWeight, maxGross } = readLimits(settings);
  const clipped =
    maxWeight === Infinity ? weights : weights.map((weight) => Math.max(-maxWeight, Math.min(maxWeight, weight)));
  const gross = maxGross === Infinity ? 0 : sumGross(clipped);
  return gross > maxGross ? scaleWeights(clipped, maxGross / gross) : clipped;
}

/** The band never keeps a position that should be closed or reversed, or one that has drifted past a limit. */
function applyBand(settings: Settings, target: Float64Array, held: Float64Array): Holding {
  const { maxWeight, maxGross } = readLimits(settings);
  const kept = [...target.keys()].filter(
    (asset) =>
      target[asset] !== 0 &&
      target[asset] * held[asset] >= 0 &&
      Math.abs(target[asset] - held[asset]) <= settings.band &&
      Math.abs(held[asset]) <= maxWeight,
  );
  const weights = target.slice();
  for (const asset of kept) weights[asset] = held[asset];
  return sumGross(weights) > maxGross * (1 + 1e-12) ? { weights: target, kept: [] } : { weights, kept };
}
