import type { Feed } from '@leadline/domain';
import type { Delivery } from '@leadline/feeds';
import type { HeldEntry } from '@leadline/store';
import type { FeedRules, Outcome, Source } from './load-context';

const MAX_NOTES = 5;
/** These give all that they have on every fetch. */
const WHOLE_SOURCES: Feed['source'][] = ['file', 'http', 'postgres'];

/** Adds a warning for whatever the reader left out or noted. */
export async function readSource(
  { name, feed }: FeedRules,
  delivery: Delivery,
  { warnings }: Outcome,
): Promise<Source> {
  const { source, hash, modifiedAt, cursor = null } = delivery;
  const { series, leftOutCount, notes } = await delivery.read();
  const rows = `${leftOutCount} ${leftOutCount === 1 ? 'row was' : 'rows were'}`;
  if (leftOutCount > 0) warnings.push(`${source}: ${rows} left out; \`leadline feed test ${name}\` lists them`);
  warnings.push(...notes.slice(0, MAX_NOTES).map((note) => `${source}: ${note}`));
  return { source, hash, cursor, modifiedAt, series, isWhole: WHOLE_SOURCES.includes(feed.source) };
}

/**
 * A series whose first history is held must not begin with its next instalment, as if that were all there is. This reads
 * the held part again from the unchanged sources, so that the two are judged together.
 */
export async function readHeldBeginnings(
  unchanged: Delivery[],
  changed: Source[],
  held: HeldEntry[],
  stored: { name: string }[],
): Promise<Source[]> {
  const newcomers = new Set(changed.flatMap(({ series }) => series.map(({ name }) => name)));
  for (const { name } of stored) newcomers.delete(name);
  const entries = held.filter(({ series }) => newcomers.has(series));
  const sources: Source[] = [];
  for (const delivery of unchanged) {
    const { source, hash, modifiedAt, cursor = null } = delivery;
    const names = new Set(entries.filter((entry) => entry.source === source).map(({ series }) => series));
    if (names.size === 0) continue;
    const series = (await delivery.read()).series.filter(({ name }) => names.has(name));
    sources.push({ source, hash, cursor, modifiedAt, series, isWhole: false });
  }
  return sources;
}
