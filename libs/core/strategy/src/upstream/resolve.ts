import { didYouMean, type SeriesInfo } from '@leadline/domain';
import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import { describeCycle, orderByDependencies } from '../graph/order';
import { hashJson } from '../hash';
import type { Strategy, StrategyEntry } from '../schema';
import { listOutputs } from './outputs';

/** What the names in a strategy's file can refer to. */
export interface Catalogue {
  series: Pick<SeriesInfo, 'name' | 'feed'>[];
  strategies: StrategyEntry[];
}

export interface Resolution extends ResolvedStrategy {
  /** Why it cannot read another strategy that it names. It cannot run then. */
  problem?: string;
}

const MAX_UPSTREAM = 100;

/** The assets that a strategy lists, or those of the feed that it names, or else those that `signal.from` names. */
function listAssets({ assets, signal: { from } }: Strategy, { series }: Catalogue): string[] {
  if (assets === undefined) return typeof from === 'object' ? Object.keys(from) : [];
  if (Array.isArray(assets)) return assets;
  return series.flatMap(({ name, feed }) => (feed === assets.feed ? name : [])).sort();
}

/** Looks up a strategy's assets, and the strategies that it reads. A name that a feed holds is never a strategy's. */
export function resolveStrategy(root: Strategy, catalogue: Catalogue): Resolution {
  const stored = new Set(catalogue.series.map(({ name }) => name));
  const definitions = new Map(catalogue.strategies.map((entry) => [entry.name, entry]));
  definitions.set(root.name, { name: root.name, definition: root });
  const setups = new Map<string, ResolvedStrategy>();
  const problems: string[] = [];

  const resolve = (name: string): string[] => {
    const { definition: strategy, error } = definitions.get(name) ?? {};
    if (!strategy) problems.push(`it reads the strategy ${name}, whose file has a mistake: ${error ?? ''}`);
    if (!strategy || setups.size > MAX_UPSTREAM) return [];
    const setup = { strategy, assets: listAssets(strategy, catalogue) };
    const reads = compileStrategy(setup).allSeries.flatMap((series) => {
      const owner = [...definitions.keys()]
        .filter((each) => series.startsWith(`${each}.`))
        .sort()
        .at(-1);
      return owner === undefined || stored.has(series)
        ? []
        : { strategy: owner, output: series.slice(owner.length + 1) };
    });
    setups.set(name, reads.length === 0 ? setup : { ...setup, reads });
    return reads.map((read) => read.strategy);
  };
  const { kind, names } = orderByDependencies([root.name], resolve);
  if (kind === 'cycle') problems.push(describeCycle(names));
  if (setups.size > MAX_UPSTREAM) problems.push(`it reads more than the limit of ${MAX_UPSTREAM} strategies`);
  for (const { strategy, output } of [...setups.values()].flatMap(({ reads = [] }) => reads)) {
    const owner = setups.get(strategy);
    // A feed that is not loaded yet may bring any asset.
    const outputs = owner && (owner.assets.length > 0 || !owner.strategy.assets) ? listOutputs(owner) : [output];
    const hint = didYouMean(output, outputs) || ` It has: ${outputs.slice(0, 20).join(', ')}`;
    if (!outputs.includes(output)) problems.push(`the strategy ${strategy} has no series "${output}".${hint}`);
  }

  const own = setups.get(root.name) ?? { strategy: root, assets: [] };
  if (problems.length > 0) return { ...own, problem: problems[0] };
  const upstream = names.slice(0, -1).flatMap((name) => setups.get(name) ?? []);
  return upstream.length === 0 ? own : { ...own, upstream };
}

/** The name under which a strategy's series is read. */
export function seriesName({ strategy, output }: { strategy: string; output: string }): string {
  return `${strategy}.${output}`;
}

/** One of the strategies that a strategy reads, with those that it reads in turn. */
export function upstreamSetup({ upstream = [] }: Pick<ResolvedStrategy, 'upstream'>, name: string): ResolvedStrategy {
  const own = upstream.find(({ strategy }) => strategy.name === name);
  if (!own) throw new Error(`the strategy ${name} is not among those that are read`);
  const wanted = new Set([name]);
  for (const { strategy, reads = [] } of upstream.toReversed())
    if (wanted.has(strategy.name)) reads.forEach((read) => wanted.add(read.strategy));
  const above = upstream.filter((each) => each !== own && wanted.has(each.strategy.name));
  return above.length === 0 ? own : { ...own, upstream: above };
}

/** The series of feeds behind a strategy, through any strategies that it reads: its inputs, or all that it scores with too. */
export function listFeedSeries(setup: ResolvedStrategy, which: 'inputSeries' | 'allSeries'): string[] {
  const names = [setup, ...(setup.upstream ?? [])].flatMap((each) => {
    const made = new Set(each.reads?.map(seriesName));
    return compileStrategy(each)[which].filter((name) => !made.has(name));
  });
  return [...new Set(names)];
}

/** The series of feeds without which a strategy cannot decide. */
export function listRequiredSeries(setup: ResolvedStrategy): string[] {
  const required = new Set<string>();
  const needed = new Set([setup.strategy.name]);
  for (const each of [setup, ...(setup.upstream ?? []).toReversed()]) {
    const { strategy, assets, reads = [] } = each;
    if (!needed.has(strategy.name)) continue;
    const compiled = compileStrategy(each);
    const listed = assets.filter((asset) => !strategy.optional.includes(asset) && !compiled.instruments.has(asset));
    for (const name of [...compiled.requiredSeries, ...listed]) {
      const read = reads.find((one) => seriesName(one) === name);
      if (read) needed.add(read.strategy);
      else required.add(name);
    }
  }
  return [...required];
}

/** A signal's `lineage.strategyHash`. A reader's covers the strategies that it reads, since an edit to one changes it too. */
export function hashDefinition({ strategy, upstream = [] }: ResolvedStrategy): string {
  return hashJson(strategy, ...upstream.map((each) => each.strategy));
}
