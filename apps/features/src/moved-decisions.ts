import {
  toDecision,
  differencesBetween,
  formatDay,
  parseDay,
  REPEATABILITY,
  type Day,
  type Decision,
  type MoveCause,
  type MovedDecision,
  type Signal,
} from '@leadline/domain';
import { pinnedHistories, requirePlan } from '@leadline/pipeline';
import { allocateRows, isSame, knownValue, type Rows } from '@leadline/series';
import type { LoadSummary, Pin, Run, Store } from '@leadline/store';
import { hashDefinition, listFeedSeries, NUMERICS_VERSION } from '@leadline/strategy';

type Cause = MovedDecision['causes'][number];

/** A load that changed what was known on a day and after it. */
interface Rewrite extends Required<Cause> {
  from: Day;
}

const CAUSES: Partial<Record<LoadSummary['change'], MoveCause>> = {
  restated: 'restatement',
  withdrawn: 'withdrawal',
  restored: 'withdrawal',
  vintages: 'true vintages',
  'first history': 'first load',
};

/** The signals that were published on time under the run's definition, and that its decisions no longer equal. */
export async function findMovedDecisions(
  store: Store,
  run: Run,
  decisions: Decision[],
  from = '',
): Promise<MovedDecision[]> {
  const { setup, pin } = requirePlan(run);
  const rows = new Map(decisions.map((decision) => [decision.asOf, decision]));
  const moved = (await store.arrivals.firstOnTime(setup.strategy.name, hashDefinition(setup)))
    .filter(({ asOf, lineage }) => asOf >= from && asOf <= formatDay(pin.to) && lineage.ledger <= pin.ledger)
    .map((signal) => ({ signal, differences: compare(signal, rows.get(signal.asOf)) }))
    .filter(({ differences }) => differences.length > 0);
  if (moved.length === 0) return [];

  const inputSeries = listFeedSeries(setup, 'inputSeries');
  const since = moved.reduce((least, { signal }) => Math.min(least, signal.lineage.ledger), Infinity);
  const rewrites = await findRewrites(store, pin, inputSeries, since);
  const found: MovedDecision[] = [];
  for (const { signal, differences } of moved) {
    const { asOf, id, lineage } = signal;
    const then = (await store.runs.find(lineage.run))?.pin?.series ?? [];
    const causes: Cause[] = [
      ...rewrites
        .filter((rewrite) => rewrite.batch > lineage.ledger && rewrite.from <= parseDay(asOf))
        .map(({ cause, series, batch }) => ({ cause, series, batch })),
      ...pin.series
        .filter(({ name }) => inputSeries.includes(name))
        .filter((now) =>
          then.some((old) => old.name === now.name && (old.lag !== now.lag || old.staleAfter !== now.staleAfter)),
        )
        .map(({ name }): Cause => ({ cause: 'new lag', series: name })),
      ...(lineage.numerics === NUMERICS_VERSION ? [] : [{ cause: 'new numerics version' } as const]),
    ];
    found.push({ asOf, signal: id, causes, differences });
  }
  return found;
}

/** One warning for each set of causes. */
export function describeMoves(moved: MovedDecision[]): string[] {
  const groups = new Map<string, MovedDecision[]>();
  for (const each of moved) {
    const kinds = [...new Set(each.causes.map(({ cause }) => cause))];
    const words = kinds.map((kind) => describeCause(kind, each.causes)).join('; ');
    groups.set(words, [...(groups.get(words) ?? []), each]);
  }
  return [...groups].map(([causes, group]) => {
    const [first, last] = [group[0].asOf, group[group.length - 1].asOf];
    const which =
      group.length === 1
        ? `the decision that was published for ${first} differs here`
        : `${group.length} decisions that were published for ${first} to ${last} differ here`;
    return `${which}. Cause: ${causes || 'not known. `leadline replay` shows what the signal saw'}`;
  });
}

function describeCause(cause: MoveCause, causes: Cause[]): string {
  const names = [...new Set(causes.filter((each) => each.cause === cause).flatMap(({ series }) => series ?? []))];
  if (names.length === 0) return cause;
  return `${cause} (${names.slice(0, 3).join(', ')}${names.length > 3 ? ` and ${names.length - 3} more` : ''})`;
}

function compare(signal: Signal, row: Decision | undefined): string[] {
  if (!row) return ['the backtest has no decision for this date'];
  // A field that decisions have gained since the signal was published is no difference.
  return differencesBetween({ ...row, ...toDecision(signal) }, row, REPEATABILITY[signal.lineage.engine]);
}

/** The loads after a position of the ledger that gave these series a past which they did not have before. */
async function findRewrites(store: Store, pin: Pin, names: string[], since: number): Promise<Rewrite[]> {
  const rewrites: Rewrite[] = [];
  for (const load of await store.arrivals.loadsAfter(names, since, pin.ledger)) {
    const { series, batch, change, startsHistory, isBackfill, firstUnhidden } = load;
    // A new lag is found by comparing settings, since it can move a decision without a load.
    if (change === 'new lag') continue;
    const readAt = async (ledger: number): Promise<Rows> => {
      const alone = { ...pin, ledger, upstream: undefined, series: pin.series.filter(({ name }) => name === series) };
      return (await pinnedHistories(store, alone)).get(series) ?? allocateRows(0);
    };
    const isRewritten = startsHistory || change === 'restored' || change === 'withdrawn';
    const from = isRewritten ? firstDifference(await readAt(batch - 1), await readAt(batch)) : firstUnhidden;
    const cause = CAUSES[change] ?? (isBackfill ? 'backfill' : 'stale series catching up');
    if (from !== null) rewrites.push({ cause, series, batch, from });
  }
  return rewrites;
}

/** The first day on which two histories of a series show different values. */
function firstDifference(before: Rows, after: Rows): Day {
  let first = Infinity;
  for (const { periods, releases } of [before, after])
    periods.forEach((period, row) => {
      const day = releases[row];
      if (day < first && !isSame(knownValue(before, period, day), knownValue(after, period, day))) first = day;
    });
  return first;
}
