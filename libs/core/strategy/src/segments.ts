import { createHash } from 'node:crypto';
import type { Day } from '@leadline/domain';
import { HMM_NUMERICS_VERSION } from '@leadline/hmm';
import { NEURAL_NUMERICS_VERSION } from '@leadline/neural';
import { countUpTo, infoOf, releaseOrder, type Histories, type History } from '@leadline/series';
import { hashOf } from './hash';
import { compileStrategy, type ResolvedStrategy } from './compiled-strategy';
import { refitGroups } from './schedule';
import { checkContracts } from './trading/check';

/** Raise the first number with any change here, in `series` or in `portfolio` that moves a prediction or a portfolio. */
export const NUMERICS_VERSION = `3.${HMM_NUMERICS_VERSION}.${NEURAL_NUMERICS_VERSION}`;

/** One refit and the decisions that use it: the unit of work and of caching. */
export interface Segment {
  /** The first is the refit date. */
  dates: Day[];
  /** A hash of everything that the models depend on. */
  modelKey: string;
  /** The same, for the predictions. */
  key: string;
}

/** Gives a hash of all that the series had released by a day. Days must be asked for in order. */
function runningDigest(history: History): (day: Day) => string {
  const order = releaseOrder(history);
  const releases = new Int32Array(order.length);
  const packed = new Float64Array(order.length * 3);
  order.forEach((row, at) => {
    packed[at * 3] = history.periods[row];
    packed[at * 3 + 1] = releases[at] = history.releases[row];
    packed[at * 3 + 2] = history.values[row];
  });
  const hash = createHash('sha256').update(JSON.stringify(infoOf(history)));
  let hashed = 0;
  return (day) => {
    const count = countUpTo(releases, day);
    hash.update(packed.subarray(hashed * 3, count * 3));
    hashed = count;
    return hash.copy().digest('base64');
  };
}

/** Those that reach `from` or later. A `salt` gives keys that no other run has, so that nothing comes from the cache. */
export function planRefits(
  setup: ResolvedStrategy,
  histories: Histories,
  { from = -Infinity, to, salt = '' }: { from?: Day; to: Day; salt?: string },
): Segment[] {
  // A salted run looks back at one that passed this check, and may read scrambled data.
  if (!salt) checkContracts(setup, histories, to);
  const { description, signal, evaluate, study, ...models } = setup.strategy;
  const settings = hashOf(NUMERICS_VERSION, salt, models, setup.assets);
  const digests = compileStrategy(setup)
    .inputSeries.flatMap((name) => histories.get(name) ?? [])
    .map(runningDigest);
  const dataBy = (day: Day): string[] => digests.map((digest) => digest(day));
  return refitGroups(setup.strategy, to)
    .filter((dates) => dates[dates.length - 1] >= from)
    .map((dates) => {
      const modelKey = hashOf(settings, dates[0], dataBy(dates[0]));
      return { dates, modelKey, key: hashOf(modelKey, dates.length, dataBy(dates[dates.length - 1])) };
    });
}
