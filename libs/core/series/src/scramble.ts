import { seededRandom, type Day } from '@leadline/domain';
import type { History } from './history';

/** Replaces by noise each value that was released after the day, or whose period had not begun by then. */
export function scrambleAfter(history: History, day: Day, seed: number): History {
  const random = seededRandom(seed);
  const { periods, releases, values } = history;
  const noise = (): number => (values[random.integer(values.length)] || 1) * Math.exp(random.normal());
  return {
    ...history,
    values: values.map((value, row) => (releases[row] > day || periods[row] > day ? noise() : value)),
  };
}
