import { createRenameTest, freshUntil, latestValues } from '@leadline/series';
import type { SeriesSettingsRow } from '@leadline/store';
import type { LoadContext, Source } from './load-context';
import type { Pieces, Suspicion } from './screening';

function describeRename(feed: string, oldName: string, newName: string): Suspicion {
  const setting = `${JSON.stringify(oldName)}: { from: ${JSON.stringify(newName)} }`;
  const remedy = `If it is, put \`${setting}\` under \`series\` in feeds/${feed}.yaml`;
  return {
    heldBy: 'renamed',
    reason: `renamed: it looks like ${oldName}, which did not come, under a new name. ${remedy}`,
  };
}

/**
 * Compares the feed's stored series with those that came. Warns of each that its source no longer holds, and gives the
 * new series that look like one of the absent under another name. `present` is every source that the feed has now.
 */
export async function suspectRenames(
  { ledger, rules, outcome }: LoadContext,
  { pieces, sources, present }: { pieces: Pieces; sources: Source[]; present: Set<string> },
  known: SeriesSettingsRow[],
): Promise<Map<string, Suspicion>> {
  const suspicions = new Map<string, Suspicion>();
  const absentSeries = known.filter(({ name }) => !pieces.has(name));
  if (absentSeries.length === 0 || sources.length === 0) return suspicions;
  const absent = await ledger.origins.lastSources(absentSeries);
  const changed = new Map(sources.map((source) => [source.source, source]));
  const dropped = absent.filter(({ source }) => changed.get(source)?.isWhole).map(({ name }) => name);
  if (dropped.length > 0) outcome.warnings.push(`no longer delivered: ${dropped.join(', ')}`);

  const isKnown = new Set(known.map(({ name }) => name));
  const newcomers = [...pieces]
    .filter(([name]) => !isKnown.has(name) && rules.checksOf(name).renamed !== false)
    .map(([name, [{ series }]]) => ({ name, frequency: series.frequency, ...latestValues(series) }));
  if (newcomers.length === 0) return suspicions;
  const isGone = (source: string): boolean =>
    changed.has(source) || (rules.feed.source === 'file' && !present.has(source));
  // In a folder of instalments the old name's files are still there, but a rename swaps names one for one.
  const start = newcomers.reduce((day, { periods }) => Math.max(day, periods[0]), -Infinity);
  const isSwap = absent.filter((old) => freshUntil(old, old.last) >= start).length <= newcomers.length;

  for await (const group of ledger.withStored(absent.filter(({ source }) => isSwap || isGone(source)))) {
    for (const [old, history] of group) {
      if (!history) continue;
      const isRenamed = createRenameTest(history);
      const match = newcomers.find((next) => {
        const isInstalment = next.periods[0] > history.periods[0] && next.periods[next.periods.length - 1] > old.last;
        const isCandidate = next.frequency === old.frequency && (isInstalment || isGone(old.source));
        return isCandidate && !suspicions.has(next.name) && isRenamed(next);
      });
      if (match) suspicions.set(match.name, describeRename(rules.name, old.name, match.name));
    }
  }
  return suspicions;
}
