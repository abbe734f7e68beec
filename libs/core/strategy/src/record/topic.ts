import { FREQUENCIES, type Frequency, type Topic } from '@leadline/domain';
import type { PointInTimeData } from '../point-in-time-data';
import type { Target } from '../targets/registry';

/** What the strategy's probability or estimate is about. A signal that has neither has no topic. */
export function findTopic({ setup, compiled, hindsight }: PointInTimeData): Topic | undefined {
  const { signal, features } = setup.strategy;
  const target = compiled.signalTarget;
  const of = target && 'of' in target ? target.of : undefined;
  const named = 'state' in signal ? signal.state : 'event' in signal ? signal.event : undefined;
  const subject = named ?? (target && 'of' in target ? describeTarget(target, features) : undefined);
  if (subject === undefined) return undefined;
  // Without a target, a decision is about the latest period of its fastest input.
  const columns = (of === undefined ? compiled.leafInputs : [of]).map((name) =>
    hindsight.column({ kind: 'name', name }),
  );
  const isPresent = (frequency: Frequency): boolean =>
    columns.some((column) => column.periods.length > 0 && column.frequency === frequency);
  return { subject, frequency: FREQUENCIES.find(isPresent) ?? 'daily', ...('unit' in signal && { unit: signal.unit }) };
}

function describeTarget(target: Extract<Target, { of: string }>, features: Record<string, string>): string {
  const feature = Object.hasOwn(features, target.of) ? `${target.of} (${features[target.of]})` : target.of;
  return target.type === 'value' && target.over
    ? `the ${target.over}-period ${target.take ?? 'mean'} of ${feature}`
    : feature;
}
