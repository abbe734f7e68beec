import { parseDay } from '@leadline/domain';
import type { History } from '@leadline/series';
import { parse } from 'yaml';
import { PointInTimeData } from '../point-in-time-data';
import type { Prediction } from '../predictions';
import type { Decided } from '../record/walk-forward';
import { strategySchema } from '../schema';
import { isUnfit } from '../unfit';
import { byNameOf } from '../walk.fixture';
import { createSignalHandler } from './registry';

/** Decides on predictions that a test gives by hand, so that no model is fitted. */
export async function decideOn(
  yaml: string,
  histories: History[],
  predictions: Partial<Prediction>[],
  assets: string[] = [],
) {
  const strategy = { name: 'test', ...strategySchema.parse(parse(yaml)) };
  const data = new PointInTimeData({ strategy, assets }, byNameOf(histories), parseDay('2030-01-01'));
  const rule = await createSignalHandler({ data });
  const made = predictions.map((given) => ({ names: [], bySeed: [], period: given.date! + 1, ...given }) as Prediction);
  const decisions = rule.decide(made).filter((decision) => !isUnfit(decision));
  return { data, rule, predictions: made, decisions, missed: [] } as Decided;
}
