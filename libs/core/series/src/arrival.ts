import type { Day } from '@leadline/domain';

/** When a delivery came. Instants are milliseconds since 1970, and follow `LEADLINE_CLOCK`. */
export interface Receipt {
  at: number;
  /** The ledger's position just before it. A run that was pinned there or earlier did not see it. */
  ledger: number;
  /** When the feed's previous fetch began. Absent on its first. */
  lookedAt?: number;
  /** It came under `LEADLINE_CLOCK`. */
  rehearsed: boolean;
}

/** How a row reached Leadline. Each strategy works out from this which of its decisions may see the row. */
export interface Arrival extends Omit<Receipt, 'lookedAt'> {
  /**
   * The row is hidden from decisions whose cutoff had passed at this instant, and from those published without it.
   * Absent on history that takes estimated dates.
   */
  hiddenUntil?: number;
  /** It waits for the next decision, and corrects none that stands. */
  isNews: boolean;
  /** It moved the series to another level, as a new base year does. */
  isRebase: boolean;
  /** Set once a strategy has dated the row: the first decision date for which it came early enough to be traded. */
  inTimeFor?: Day;
}

/** A decision sees a value that came after its cutoff, unless a fetch this long after the cutoff still lacked it. */
const GRACE_MILLISECONDS = 24 * 3_600_000;

export function createArrival({ at, ledger, rehearsed }: Receipt, facts: Partial<Arrival> = {}): Arrival {
  return { at, ledger, rehearsed, isNews: false, isRebase: false, ...facts };
}

/** The last instant that is over 24 hours before the previous fetch. A clock that was turned back counts from now. */
export function graceStart({ at, lookedAt = at }: Receipt): number {
  return Math.min(lookedAt, at) - GRACE_MILLISECONDS - 1;
}
