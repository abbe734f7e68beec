import { formatDay, type Exhibit } from '@leadline/domain';
import type { Simulation } from '@leadline/evaluation';

const CHART_POINTS = 600;

/** Wealth from 1, thinned for a chart. The simulations must share their days. */
export function equityExhibit(simulations: Record<string, Simulation>): Exhibit {
  const entries = Object.entries(simulations);
  const [[, { days }]] = entries;
  const stride = Math.ceil(days.length / CHART_POINTS);
  return [...days.keys()]
    .filter((row) => (days.length - 1 - row) % stride === 0)
    .map((row) => ({
      date: formatDay(days[row]),
      ...Object.fromEntries(entries.map(([name, { wealth }]) => [name, wealth[row]])),
    }));
}
