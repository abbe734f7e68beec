import { parseDay, type Day, type Decision } from '@leadline/domain';
import { firstRelease, provenanceOn, type History } from '@leadline/series';
import type { CompiledStrategy } from '../compiled-strategy';
import type { PointInTimeData } from '../point-in-time-data';
import { seriesName } from '../upstream/resolve';

/** Which decisions were made on what was known at the time. */
export interface PointInTimeCheck {
  isPointInTime: (decision: Decision) => boolean;
  /** The inputs that keep some of the decisions from being so. */
  revisedSeries: string[];
}

/** `revised` holds what the feeds say of their series. Where they say nothing, only daily series count as never revised. */
export function checkPointInTime(
  { compiled, histories, setup }: PointInTimeData,
  decisions: Decision[],
  revised: Partial<Record<string, boolean>> = {},
): PointInTimeCheck {
  // Predictions can be written after the event, however little they are revised, so their dates always need a witness.
  const predictions = compiled.isFeedPrediction ? findPredictions(compiled) : [];
  // Another strategy's series says for each row whether its own inputs were known at the time.
  const inherited = setup.reads?.map(seriesName) ?? [];
  const needsWitness = ({ name, frequency }: History): boolean =>
    predictions.includes(name) || inherited.includes(name) || (revised[name] ?? frequency !== 'daily');
  const inputs = compiled.signalSeries.flatMap((name) => histories.get(name) ?? []).filter(needsWitness);
  const days = decisions.map(({ asOf }) => parseDay(asOf));
  const doubted = new Map(inputs.map((history) => [history.name, unwitnessedDays(history, days)]));
  const doubtedDays = new Set([...doubted.values()].flat());
  return {
    isPointInTime: ({ asOf }) => !doubtedDays.has(parseDay(asOf)),
    revisedSeries: [...doubted].filter(([, some]) => some.length > 0).map(([name]) => name),
  };
}

/** The inputs that are neither traded nor what the signal is scored against. */
function findPredictions(compiled: CompiledStrategy): string[] {
  const target = compiled.signalTarget;
  const named =
    target?.type === 'settlement' ? [target.price, target.spot] : target && 'of' in target ? [target.of] : [];
  const facts = [...compiled.assets, ...compiled.seriesBehind(named)];
  return compiled.signalSeries.filter((name) => !facts.includes(name));
}

/** The days on which the series had a value with neither a vintage date nor an arrival that Leadline saw. */
function unwitnessedDays(history: History, days: Day[]): Day[] {
  const first = firstRelease(history);
  return days.filter((day) => day >= first && !['vintage', 'seen'].includes(provenanceOn(history, day)));
}
