import { formatDay, type Day, type Feed, type HeldValues, type SourceSeries } from '@leadline/domain';
import { checksFor } from './checks';
import { hasNewBase } from './false-step';
import { allocateRows, withLoad, type History } from './history';
import { JoinedPieces, orderInstalments, type Instalment } from './instalments';
import { planLoad, type LoadOptions } from './load-plan';
import { changedCells, latestValues, sideBySide, valuesInForce } from './vintages';

/** How many unchanged periods are shown on each side of one that differs. */
const CONTEXT = 3;

/** Sets held values beside the stored ones that their release would replace. `vintage` is their source's own date. */
export function previewRelease(
  stored: History | undefined,
  { series, vintage, restate }: { series: SourceSeries; vintage?: Day; restate: boolean },
): Pick<HeldValues, 'changes' | 'values'> {
  const { periods, before, after } = sideBySide(
    valuesInForce(stored ?? allocateRows(0), vintage),
    latestValues(series),
  );
  const isWhole = restate || vintage !== undefined || series.releases || series.frequency !== stored?.frequency;
  if (!isWhole && !hasNewBase(before, after))
    for (let cell = 0; cell < periods.length; cell++) if (Number.isNaN(after[cell])) after[cell] = before[cell];

  const changed = changedCells(before, after);
  const isShown = new Uint8Array(periods.length);
  for (const cell of changed) isShown.fill(1, Math.max(0, cell - CONTEXT), cell + CONTEXT + 1);
  const orNull = (value: number): number | null => (Number.isNaN(value) ? null : value);
  const values = [...periods.keys()]
    .filter((cell) => isShown[cell])
    .map((cell) => ({ period: formatDay(periods[cell]), stored: orNull(before[cell]), held: orNull(after[cell]) }));
  return { changes: changed.length, values };
}

/** What the feed's checks would hold if these instalments were its first load. */
export function previewChecks(
  feed: Feed,
  instalments: Instalment[],
  clock: Pick<LoadOptions, 'today' | 'receipt'>,
): { series: string; vintage: string; reason: string }[] {
  return [...orderInstalments(instalments).pieces].flatMap(([name, pieces]) => {
    const options = { ...clock, lag: 0, restate: false, checks: checksFor(feed, name) };
    const suspects = [];
    let history: History | undefined;
    for (let start = 0; start < pieces.length;) {
      const joined = new JoinedPieces(pieces, start, history);
      const plan = planLoad(history, joined.series, options);
      const info = { name, feed: '', frequency: joined.series.frequency, lag: 0, staleAfter: 0, simulated: false };
      if (plan.rows.periods.length > 0) history = { ...info, ...withLoad(history, plan) };
      suspects.push(...plan.suspects);
      start += joined.pieces.length;
    }
    return suspects.map(({ releasedOn, reason }) => ({ series: name, vintage: formatDay(releasedOn), reason }));
  });
}
