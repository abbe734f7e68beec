import type { Day } from '@leadline/domain';
import type { FeatureView } from '../features';

/** What a network learns, with one row for each day on which it could have been asked. */
export interface Outcomes {
  days: Int32Array;
  /** By asset, then by row. NaN until the outcome has been released. */
  values: Float64Array[];
  /** When each row's outcome was released. */
  released: Int32Array;
}

/** What a decision on the view's date is about. */
export interface Question {
  /** The period that it speaks about. */
  period: Day;
  /** The days of the rows that lead up to it, ending with the decision date. */
  days: Day[];
  price?: number;
  /** Optional assets whose prices have stopped. The decision leaves them out. */
  absent?: string[];
}

export interface TargetKind {
  /** The assets that a fit on this view covers; one unnamed, where the target is not per asset. */
  universe(view: FeatureView): (string | undefined)[];
  outcomes(view: FeatureView, assets: (string | undefined)[]): Outcomes;
  question(view: FeatureView, assets: (string | undefined)[], steps: number): Question;
}

/** Cells that arrived together make one row, at the last of them: nobody could have acted in between. */
export function lastOfEachDay(known: Int32Array): Int32Array {
  return Int32Array.from(known.keys()).filter((cell) => known[cell] !== known[cell + 1]);
}

/** The latest `steps` row days, with the decision date in place of the last. */
export function daysLeadingTo(date: Day, known: Int32Array, steps: number): Day[] {
  const days = [date];
  for (let cell = known.length - 2; cell >= 0 && days.length < steps; cell--) {
    if (known[cell] !== known[cell + 1]) days.push(known[cell]);
  }
  return days.reverse();
}
