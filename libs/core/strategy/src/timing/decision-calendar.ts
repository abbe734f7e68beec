import type { Day } from '@leadline/domain';
import { countUpTo } from '@leadline/series';
import { dateOnOrBefore } from '../schedule';
import type { Decide } from '../schema-parts';
import { lastPassedDay, localTime } from './cutoff';

/** A decision date, and the ledger's position when its first signal was made. */
export interface Publication {
  date: Day;
  ledger: number;
}

/** When one strategy's decisions were made, and on which data they were published. */
export class DecisionCalendar {
  private readonly ledgers: number[];
  /** For each of `ledgers`, the latest date that had been published on that position or an earlier one. */
  private readonly publishedThrough: Day[];
  private readonly daysAfter = new Map<number, Day>();

  constructor(
    private readonly schedule: Omit<Decide, 'from'>,
    publications: Publication[],
  ) {
    const ordered = publications.toSorted((a, b) => a.ledger - b.ledger);
    let latest = -Infinity;
    this.ledgers = ordered.map(({ ledger }) => ledger);
    this.publishedThrough = ordered.map(({ date }) => (latest = Math.max(latest, date)));
  }

  /** The first day whose cutoff is later than the instant. */
  firstDayAfter(instant: number): Day {
    const day = this.daysAfter.get(instant) ?? lastPassedDay(this.schedule, instant) + 1;
    this.daysAfter.set(instant, day);
    return day;
  }

  /** The day after the last decision that was published without what came after this position of the ledger. */
  firstDayUnpublished(ledger: number): Day {
    return (this.publishedThrough[countUpTo(this.ledgers, ledger) - 1] ?? -Infinity) + 1;
  }

  /** The decision that still stands when a value becomes known on the day. */
  standingDate(day: Day): Day {
    return dateOnOrBefore(this.schedule.every, day - 1);
  }

  /** The first date whose decision could use a value that came at the instant, and still trade at the next weekday's close. */
  inTimeFor(instant: number): Day {
    const { day, time } = localTime(this.schedule.timeZone, instant);
    return dateOnOrBefore('day', time < '12:00' ? day - 1 : day);
  }
}
