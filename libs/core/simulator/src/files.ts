import { seededRandom } from '@leadline/domain';
import { simulateFleet } from './fleet';
import { simulateFreight } from './freight';
import { simulateMarkets } from './markets';
import { toCsv } from './table';

/** Signals for a test to find. Both default to 0, which leaves nothing to find. */
export interface PlantedSignals {
  /**
   * The share of the fair log basis that the FFA's quote leaves out, below 1. When positive, a long pays where the
   * quote is above spot; when negative, the quote overshoots and a short pays there.
   */
  ffaMispricing?: number;
  /** The share of an asset's mean surprise over 21 days that repeats the next day, below 1. Negative is reversal. */
  momentum?: number;
}

/** The CSV text of the example's simulated feeds, by path inside the workspace. */
export function simulatedFiles(seed = 6, planted: PlantedSignals = {}): Record<string, string> {
  const random = seededRandom(seed);
  const freight = simulateFreight(random, planted.ffaMispricing ?? 0);
  return {
    'data/freight/daily.csv': toCsv(freight),
    'data/freight/monthly.csv': toCsv(simulateFleet(random, freight)),
    'data/markets/indices.csv': toCsv(simulateMarkets(random, planted.momentum ?? 0)),
  };
}
