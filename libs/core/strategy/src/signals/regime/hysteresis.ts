import type { Day } from '@leadline/domain';
import type { SignalSettings } from '../schema';

/** Whether the state is called after each reading. A second reading of the same period replaces the first. */
export function applyHysteresis(
  { enter, exit }: Pick<SignalSettings<'regime'>, 'enter' | 'exit'>,
  readings: { period: Day; probability: number }[],
): boolean[] {
  const byPeriod: number[] = [];
  const held = (periods: number, test: (probability: number) => boolean): boolean =>
    byPeriod.length >= periods && byPeriod.slice(-periods).every(test);
  let inside = false;
  return readings.map(({ period, probability }, at) => {
    if (at > 0 && period === readings[at - 1].period) byPeriod.pop();
    byPeriod.push(probability);
    inside = inside
      ? !exit.some((rule) => held(rule.for, (value) => value < rule.below))
      : enter.some((rule) => held(rule.for, (value) => value > rule.above));
    return inside;
  });
}
