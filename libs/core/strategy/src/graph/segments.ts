import { createHash } from 'node:crypto';
import type { Day } from '@leadline/domain';
import { HMM_NUMERICS_VERSION } from '@leadline/hmm';
import { NEURAL_NUMERICS_VERSION } from '@leadline/neural';
import { countUpTo, seriesInfo, releaseOrder, type Histories, type History } from '@leadline/series';
import { compileStrategy, type CompiledStrategy, type ResolvedStrategy } from '../compiled-strategy';
import { hashJson } from '../hash';
import type { Model } from '../models/model';
import { modelKind } from '../models/registry';
import { refitGroups } from '../schedule';
import { checkContracts } from '../trading/check';

/** Raise the first number with any change here, or in `series`, `linear` or `portfolio`, that moves a prediction or a portfolio. */
export const NUMERICS_VERSION = `3.${HMM_NUMERICS_VERSION}.${NEURAL_NUMERICS_VERSION}`;

/** Hashes of everything that one model's fit depends on, and its predictions. */
export interface ModelKeys {
  fit: string;
  outputs: string;
}

/** One refit and the decisions that use it: the unit of work and of caching. */
export interface Segment {
  /** The first is the refit date. */
  dates: Day[];
  /** By model. */
  keys: Record<string, ModelKeys>;
  /** For an allocation, a hash of all that its portfolios depend on. */
  portfolios?: string;
}

export interface RefitPlan {
  /** Refits that end before this day are left out, unless later predictions rest on theirs. */
  from?: Day;
  to: Day;
  /** Gives keys that no other run has, so that nothing comes from the cache. */
  salt?: string;
  /** Models that are not fitted afresh. The last refit takes those that a signal stored under `key`. */
  stored?: { key: string; models: string[] };
}

/** Where a published signal keeps one of its models. `key` is its `lineage.model`. */
export function storedFitKey(key: string, model: string): string {
  return `${key}.${model}`;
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
  const hash = createHash('sha256').update(JSON.stringify(seriesInfo(history)));
  let [hashed, digest] = [-1, ''];
  return (day) => {
    const count = countUpTo(releases, day);
    if (count === hashed) return digest;
    hash.update(packed.subarray(Math.max(0, hashed) * 3, count * 3));
    [hashed, digest] = [count, hash.copy().digest('base64')];
    return digest;
  };
}

/** Hashes the data of some series by a day. Days must be asked for in order. */
export function dataDigests(histories: Histories): (series: string[], day: Day) => string[] {
  const digests = new Map<string, (day: Day) => string>();
  return (series, day) =>
    series.flatMap((name) => {
      const history = histories.get(name);
      if (!history) return [];
      const digest = digests.get(name) ?? runningDigest(history);
      digests.set(name, digest);
      return digest(day);
    });
}

/** A model's own settings, and nothing of the rest of the file, so that an edit refits only what lies downstream. */
function hashSettings(compiled: CompiledStrategy, model: Model): string {
  const { scope, ...own } = model;
  return hashJson(NUMERICS_VERSION, own, scope.every, compiled.definitionsBehind(compiled.columnsOf(model)));
}

/** The refits up to `to`, with the cache keys of each model. A key covers the model's settings, its data and its parents' keys. */
export function planRefits(setup: ResolvedStrategy, histories: Histories, plan: RefitPlan): Segment[] {
  const { to, salt, stored } = plan;
  // A salted run looks back at one that passed this check, and may read scrambled data.
  if (salt === undefined) checkContracts(setup, histories, to);
  const compiled = compileStrategy(setup);
  const from = compiled.readsEarlierPredictions ? -Infinity : (plan.from ?? -Infinity);
  const groups = refitGroups(setup.strategy, to).filter((dates) => dates[dates.length - 1] >= from);
  const dataBy = dataDigests(histories);
  const nodes = compiled.models.map((model) => ({
    model,
    settings: hashSettings(compiled, model),
    series: compiled.seriesOf(model),
    // All its predictions before the current refit, on which a model that reads it trains.
    walk: '',
    fit: '',
  }));
  const { signal } = setup.strategy;
  const { portfolioColumns } = compiled;
  const portfolioSeries = compiled.seriesBehind(portfolioColumns);
  const portfolioSettings =
    signal.type === 'allocation' &&
    hashJson(NUMERICS_VERSION, salt, signal, compiled.definitionsBehind(portfolioColumns));

  return groups.map((dates, at) => {
    const [first, last] = [dates[0], dates[dates.length - 1]];
    for (const node of nodes) {
      const { name, parents } = node.model;
      const { learnsNothing } = modelKind(node.model.settings);
      const above = nodes
        .filter(({ model }) => parents.includes(model.name))
        .map(({ model, fit, walk }) => [fit, learnsNothing || modelKind(model.settings).states ? '' : walk]);
      const isStored = stored?.models.includes(name) && at === groups.length - 1;
      node.fit =
        stored && isStored
          ? storedFitKey(stored.key, name)
          : hashJson(node.settings, first, dataBy(node.series, first), above);
    }
    const salted = (key: string): string => (salt === undefined ? key : hashJson(key, salt));
    const keys = nodes.map((node): [string, ModelKeys] => {
      const { name } = node.model;
      const outputs = hashJson(node.fit, dates.length, dataBy(node.series, last));
      node.walk = hashJson(node.walk, outputs);
      return [name, { fit: stored?.models.includes(name) ? node.fit : salted(node.fit), outputs: salted(outputs) }];
    });
    return {
      dates,
      keys: Object.fromEntries(keys),
      ...(portfolioSettings && { portfolios: hashJson(portfolioSettings, dates, dataBy(portfolioSeries, last)) }),
    };
  });
}
