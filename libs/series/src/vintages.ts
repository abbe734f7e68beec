import type { Day } from '@leadline/domain';
import { releaseOrder, RowWriter, type Rows } from './history';

/** One release of a series, as changes to the last vintage that was accepted. */
export interface Vintage {
  releasedOn: Day;
  /** By period. NaN drops the period. */
  changes: ReadonlyMap<Day, number>;
  /** The values in force before it, by period. */
  before: ReadonlyMap<Day, number>;
}

/** Gives the reason to skip a vintage, or nothing. */
export type VintageCheck = (vintage: Vintage) => string | undefined;

export interface SkippedVintage {
  releasedOn: Day;
  reason: string;
}

export function lostHistory({ changes, before }: Vintage): string | undefined {
  let dropped = 0;
  for (const value of changes.values()) if (Number.isNaN(value)) dropped++;
  return dropped * 2 > before.size ? `it drops ${dropped} of ${before.size} periods` : undefined;
}

/**
 * Leaves out rows that change nothing, and skips whole each vintage that fails the check.
 * Whatever a skipped vintage changed for good is dated at the next one that is accepted.
 */
export function screenVintages(rows: Rows, check: VintageCheck): { rows: Rows; skipped: SkippedVintage[] } {
  const before = new Map<Day, number>();
  const changes = new Map<Day, number>();
  const rowOf = new Map<Day, number>();
  const acceptedOn = new Float64Array(rows.periods.length).fill(NaN);
  const skipped: SkippedVintage[] = [];

  const order = releaseOrder(rows);
  order.forEach((row, position) => {
    const [period, releasedOn, value] = [rows.periods[row], rows.releases[row], rows.values[row]];
    const held = before.get(period) ?? NaN;
    if (held === value || Object.is(held, value)) changes.delete(period);
    else changes.set(period, value);
    rowOf.set(period, row);
    if (rows.releases[order[position + 1]] === releasedOn) return;

    const reason = check({ releasedOn, changes, before });
    if (reason) {
      skipped.push({ releasedOn, reason });
      return;
    }
    for (const [changed, newValue] of changes) {
      if (Number.isNaN(newValue)) before.delete(changed);
      else before.set(changed, newValue);
      acceptedOn[rowOf.get(changed) ?? row] = releasedOn;
    }
    changes.clear();
  });

  const kept = new RowWriter(order.length);
  acceptedOn.forEach((releasedOn, row) => {
    if (!Number.isNaN(releasedOn)) kept.add(rows.periods[row], releasedOn, rows.values[row], rows.bases[row]);
  });
  return { rows: kept.finish(), skipped };
}
