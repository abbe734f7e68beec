import { dayAt, formatDay, parseDay, type Frequency } from '@leadline/domain';
import { asOf, planLoad, planNewLag, provenanceOn, withLoad, type History } from '@leadline/series';
import { describe, expect, it } from 'vitest';
import { dateForListing, dateHistory } from './date-history';
import { DecisionCalendar, type Publication } from './decision-calendar';
import { checkLag } from './short-lags';

type Values = Record<string, number>;

/** One series, its fetches, and one strategy that publishes on it. */
class Desk {
  history!: History;
  publications: Publication[] = [];
  rehearsed = false;
  private ledger = 0;
  private lookedAt?: number;

  constructor(
    readonly decide = {},
    readonly info = { frequency: 'daily' as Frequency, lag: 0, staleAfter: 14 },
  ) {}

  fetch(instant: string, values: Values = {}, vintage?: string) {
    const [at, days] = [new Date(instant), Object.keys(values).sort()];
    if (days.length > 0) {
      const incoming = {
        name: 'X',
        frequency: this.info.frequency,
        periods: Int32Array.from(days, parseDay),
        values: Float64Array.from(days, (day) => values[day]),
        releases: vintage === undefined ? undefined : Int32Array.from(days, () => parseDay(vintage)),
      };
      const receipt = { at: at.getTime(), ledger: this.ledger++, lookedAt: this.lookedAt, rehearsed: this.rehearsed };
      const plan = planLoad(this.history, incoming, { lag: this.info.lag, today: dayAt(at), restate: false, receipt });
      this.history = { name: 'X', feed: 'f', simulated: false, ...this.info, ...withLoad(this.history, plan) };
    }
    this.lookedAt = at.getTime();
    return this;
  }

  publish(date: string) {
    this.publications.push({ date: parseDay(date), ledger: this.ledger });
    return this;
  }

  setLag(lag: number, today: string) {
    const plan = planNewLag(this.history, lag, parseDay(today));
    this.history = { ...this.history, lag, ...withLoad(this.history, plan) };
    return plan.rows;
  }

  dated(correctedBefore: number) {
    const calendar = new DecisionCalendar({ every: 'day', timeZone: 'UTC', ...this.decide }, this.publications);
    return dateHistory(this.history, calendar, correctedBefore);
  }

  /** The last three values that the date's own row reads. */
  row = (date: string) => [...asOf(this.dated(parseDay(date)).history, parseDay(date)).values.slice(-3)];
  /** The same, for its correction. */
  corrected = (date: string) => [...asOf(this.dated(Infinity).history, parseDay(date)).values.slice(-3)];
  corrections = () => [...this.dated(0).corrections.keys()].map(formatDay);
}

const OCTOBER = { '2022-10-25': 104, '2022-10-26': 100, '2022-10-27': 103, '2022-10-28': 101, '2022-10-31': 102.26 };
const LATE = { '2022-11-01': 105, '2022-11-02': 106, '2022-11-03': 107 };
const NEW_YORK = { cutoff: '18:00', timeZone: 'America/New_York' };
const followed = (decide = {}) => new Desk(decide).fetch('2022-11-01T06:00Z', OCTOBER);
const scaled = (values: Values, by: number) =>
  Object.fromEntries(Object.entries(values).map(([day, value]) => [day, value * by]));

describe('a new period of a followed series', () => {
  it("serves yesterday's decision when it is loaded the next morning", () => {
    const desk = followed().fetch('2022-11-02T05:00Z').fetch('2022-11-02T06:00Z', { '2022-11-01': 105 });
    expect([desk.row('2022-11-01').at(-1), desk.corrections()]).toEqual([105, []]);
  });

  it('is hidden from the decisions that were published without it, and corrects the one that stands', () => {
    const desk = followed();
    for (const day of [1, 2, 3]) desk.fetch(`2022-11-0${day + 1}T06:00Z`).publish(`2022-11-0${day}`);
    desk.fetch('2022-11-04T09:00Z', LATE);
    expect(['01', '02', '03', '04'].map((day) => desk.row(`2022-11-${day}`).at(-1))).toEqual([
      102.26, 102.26, 102.26, 107,
    ]);
    expect([desk.corrections(), desk.corrected('2022-11-03')]).toEqual([['2022-11-03'], [105, 106, 107]]);
    expect([...dateForListing(desk.history, desk.publications).releases.slice(-3)].map(formatDay)).toEqual(
      Array(3).fill('2022-11-04'),
    );
  });

  it.each([
    ['2022-11-03T00:00:00Z', 105],
    ['2022-11-03T00:00:01Z', 102.26],
  ])('is hidden from a cutoff over 24 hours before a fetch that lacked it, such as at %s', (lacked, newest) => {
    const desk = followed().fetch(lacked).fetch('2022-11-04T06:00Z', LATE);
    expect([desk.row('2022-11-01').at(-1), desk.row('2022-11-02').at(-1)]).toEqual([newest, 106]);
  });

  it('is hidden when it fills a recent gap', () => {
    const desk = followed().fetch('2022-11-03T06:00Z', { '2022-11-02': 106 }).publish('2022-11-02');
    desk.fetch('2022-11-03T07:00Z', { '2022-11-01': 105 });
    expect([desk.row('2022-11-02'), desk.corrected('2022-11-02')]).toEqual([
      [101, 102.26, 106],
      [102.26, 105, 106],
    ]);
  });

  it('corrects no decision by whose date it was not due', () => {
    const desk = followed({ every: 'month' }).publish('2022-10-31').fetch('2022-11-04T06:00Z', LATE);
    expect(desk.corrections()).toEqual([]);
  });

  it("is known from its arrival by the strategy's own clock, when that is sooner than its lag", () => {
    const monthly = { frequency: 'monthly' as const, lag: 45, staleAfter: 100 };
    const newestOn = (decide: object) =>
      new Desk(decide, monthly)
        .fetch('2022-11-01T06:00Z', { '2022-08-01': 1, '2022-09-01': 2 })
        .fetch('2022-11-04T01:00Z', { '2022-10-01': 3 })
        .row('2022-11-03')
        .at(-1);
    expect([{}, { timeZone: 'America/New_York' }, NEW_YORK].map(newestOn)).toEqual([2, 3, 2]);
  });

  it('takes estimated dates again once the series has been seen stale', () => {
    const desk = followed().publish('2022-11-01').fetch('2022-11-20T06:00Z').fetch('2022-11-21T06:00Z', LATE);
    expect(desk.row('2022-11-01').at(-1)).toBe(105);
  });

  it('is hidden too when it comes with a vintage date, whose revisions correct nothing', () => {
    const desk = new Desk().fetch('2022-11-01T06:00Z', OCTOBER, '2022-10-31').publish('2022-11-01');
    desk.fetch('2022-11-02T06:00Z', { '2022-10-31': 99 }, '2022-11-01');
    expect([desk.row('2022-11-01').at(-1), desk.row('2022-11-02').at(-1), desk.corrections()]).toEqual([
      102.26,
      99,
      [],
    ]);
  });
});

describe('a revision', () => {
  it.each(['19:30', '23:30'])('that rounds a close holds back nothing at %s in New York', (time) => {
    const desk = followed(NEW_YORK).fetch(`2022-11-01T${time}-04:00`, { '2022-10-31': 102.3, '2022-11-01': 105 });
    expect([desk.row('2022-11-01'), desk.row('2022-11-02'), desk.corrections()]).toEqual([
      [101, 102.26, 105],
      [101, 102.3, 105],
      [],
    ]);
  });

  it('in the overlap of two instalments leaves the second its estimated dates', () => {
    const desk = new Desk()
      .fetch('2024-01-01T06:00Z', OCTOBER)
      .fetch('2024-01-01T07:00Z', { '2022-10-31': 102, ...LATE });
    expect(desk.row('2022-11-02')).toEqual([102.26, 105, 106]);
  });

  it('that mends one bad print holds back nothing', () => {
    const desk = followed().fetch('2022-11-02T06:00Z', { '2022-11-01': 150 });
    desk.fetch('2022-11-03T06:00Z', { '2022-11-01': 105, '2022-11-02': 106 });
    expect(desk.row('2022-11-02').at(-1)).toBe(106);
  });

  it('hides no later backfill', () => {
    const desk = followed().fetch('2022-11-02T06:00Z', { '2022-10-25': 130 }).publish('2022-11-01');
    desk.fetch('2022-11-09T06:00Z', { '2022-10-20': 90, '2022-10-21': 91 });
    expect(desk.row('2022-10-25')).toEqual([90, 91, 104]);
  });

  it('to a new base holds back the periods that come with it or after it, from corrections too', () => {
    const desk = followed()
      .fetch('2022-11-04T06:00Z', scaled({ ...OCTOBER, '2022-11-01': 105 }, 0.5))
      .publish('2022-11-03');
    desk.fetch('2022-11-04T07:00Z', { '2022-11-02': 53 });
    expect([desk.row('2022-11-03'), desk.corrected('2022-11-03'), desk.row('2022-11-04')]).toEqual([
      [103, 101, 102.26],
      [103, 101, 102.26],
      [51.13, 52.5, 53],
    ]);
  });

  it('alone corrects the decision that stands, and leaves its row', () => {
    const desk = followed().publish('2022-10-31').fetch('2022-11-01T06:05Z', { '2022-10-31': 98 });
    expect([desk.row('2022-10-31').at(-1), desk.corrected('2022-10-31').at(-1)]).toEqual([102.26, 98]);
  });

  it('leaves later decisions the history that a right first print would have given', () => {
    const desk = followed().fetch('2022-11-01T06:05Z', { '2022-10-31': 98 });
    const clean = new Desk().fetch('2022-11-01T06:00Z', { ...OCTOBER, '2022-10-31': 98 });
    const [mended, right] = [desk, clean].map((each) => ({ ...each.dated(Infinity).history, arrivals: [], bases: [] }));
    expect(mended).toEqual(right);
  });

  it('that waits for the next decision does not undo a later correction', () => {
    const desk = followed({ every: 'week' }).publish('2022-10-30');
    desk
      .fetch('2022-11-02T06:00Z', { '2022-10-28': 99, '2022-11-01': 105 })
      .fetch('2022-11-03T06:00Z', { '2022-10-28': 97 });
    expect([desk.corrected('2022-10-30').at(-1), desk.row('2022-11-06')]).toEqual([97, [97, 102.26, 105]]);
  });

  it('stays in order, and in one row each, when the lag is raised past it', () => {
    const desk = followed()
      .fetch('2022-11-01T06:05Z', { '2022-10-31': 98 })
      .fetch('2022-11-01T06:10Z', { '2022-10-31': 99 });
    const { periods, releases, arrivals } = desk.setLag(3, '2022-11-10');
    const keys = Array.from(periods, (period, row) => [period, releases[row], arrivals?.[row]?.ledger ?? 0].join());
    expect(new Set(keys).size).toBe(keys.length);
    expect([desk.row('2022-10-30').at(-1), desk.row('2022-11-01').at(-1)]).toEqual([103, 99]);
  });
});

it('names a lag that three deliveries in a row have shown to be too short', () => {
  const desk = new Desk({}, { frequency: 'monthly', lag: 45, staleAfter: 100 }).fetch('2022-03-01', {
    '2021-12-01': 1,
  });
  const warnings = [1, 2, 3].map((month) => {
    desk.fetch(`2022-0${month + 2}-29T06:00Z`).fetch(`2022-0${month + 2}-30T06:00Z`, { [`2022-0${month}-01`]: 1 });
    return checkLag(desk.history);
  });
  expect(warnings).toEqual([undefined, undefined, expect.stringContaining('at least 60d in feeds/f.yaml')]);
});

describe('under a clock', () => {
  const rehearsal = () => Object.assign(new Desk(), { rehearsed: true });

  it('a correction does not freeze the feed', () => {
    const desk = rehearsal().fetch('2022-11-01T06:00Z', OCTOBER).fetch('2022-11-01T06:00Z', { '2022-10-31': 98 });
    expect(desk.fetch('2022-11-02T06:00Z', { '2022-11-01': 105 }).row('2022-11-01')).toEqual([101, 98, 105]);
  });

  it('a file that runs on past it shows nothing early', () => {
    const desk = rehearsal().fetch('2022-10-26T06:00Z', OCTOBER).fetch('2022-10-26T06:00Z', LATE);
    expect([desk.row('2022-10-26'), desk.row('2022-11-01').at(-1)]).toEqual([[104, 100], 105]);
  });

  it('an arrival is marked as a rehearsal, where a real one that came in time is seen', () => {
    const provenances = (desk: Desk) => {
      const { history } = desk.fetch('2022-11-01T06:00Z', OCTOBER).fetch('2022-11-04T06:00Z', LATE).dated(0);
      return ['2022-10-28', '2022-10-31', '2022-11-02', '2022-11-03'].map((day) =>
        provenanceOn(history, parseDay(day)),
      );
    };
    expect([provenances(new Desk()), provenances(rehearsal())]).toEqual([
      ['estimated', 'seen', 'estimated', 'seen'],
      ['estimated', 'rehearsed', 'rehearsed', 'rehearsed'],
    ]);
  });
});
