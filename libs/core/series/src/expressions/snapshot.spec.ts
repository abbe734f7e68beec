import {
  firstDayOf,
  formatDay,
  lastDayOf,
  parseDay,
  periodIndex,
  seededRandom,
  weekdayOf,
  type Frequency,
} from '@leadline/domain';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cropTo } from '../column';
import { cellsOf, load, months, source, type Row } from '../histories.fixture';
import type { History } from '../history';
import { shareAcrossDates } from '../share';
import { parseExpression } from './parse';
import { Snapshot } from './snapshot';

function columnOn(text: string, histories: History[], day: number, asset?: string) {
  const definitions = { features: new Map(), assets: ['A', 'B'] };
  return new Snapshot(new Map(histories.map((history) => [history.name, history])), definitions, day).column(
    parseExpression(text),
    asset,
  );
}

const history = (name: string, frequency: Frequency, rows: Row[], lag = 0) =>
  load(undefined, source(frequency, rows, name), { lag }).history;

describe('expressions', () => {
  const all = [
    history('A', 'monthly', months('2020-01', [1, 2, 4, 8])),
    history('B', 'monthly', months('2020-02', [10, 20, 3]), 45),
    history(
      'Gappy one',
      'monthly',
      months('2020-01', [1, 2, 4, 8]).filter((_, at) => at !== 1),
    ),
    history(
      'Q',
      'quarterly',
      [
        ['2019-07-01', 5],
        ['2019-10-01', 7],
      ],
      35,
    ),
    history('D', 'daily', [
      ['2020-01-30', 1],
      ['2020-01-31', 3],
      ['2020-02-03', 6],
      ['2020-02-10', 12],
    ]),
  ];
  const cells = (text: string, day = '2020-12-31', asset?: string) =>
    cellsOf(columnOn(text, all, parseDay(day), asset));
  const values = (text: string, day?: string, asset?: string) =>
    cells(text, day, asset).map(([, value]) => Number((value as number).toFixed(4)));

  it.each([
    ['-A + 2 * A ** 2 / 4', [-0.5, 0, 4, 24]],
    ['A >= 2 && !(A == 4)', [0, 1, 0, 1]],
    ['A > 2 ? A : -1', [-1, -1, 4, 8]],
    ['clip(A, 2, 5)', [2, 2, 4, 5]],
    ['diff(A, 2)', [3, 6]],
    ['returns(A)', [1, 1, 1]],
    ['logdiff(A, 3)', [2.0794]],
    ['rolling_mean(A, 3)', [2.3333, 4.6667]],
    ['rolling_std(A, 3)', [1.5275, 3.0551]],
    ['rolling_zscore(A, 3)', [1.0911, 1.0911]],
    ['expanding_sum(A)', [1, 3, 7, 15]],
    ['expanding_max(-A)', [-1, -1, -1, -1]],
    ['ewma(A, 3)', [1, 1.5, 2.75, 5.375]],
    ['max(A, B)', [10, 20, 8]],
    ['mean(A, B, ABSENT)', [1, 6, 12, 5.5]],
    ['quarter(A) * 100 + month(A)', [101, 102, 103, 204]],
    ['weekday(D)', [4, 5, 1, 1]],
    ['quarterly_mean(A)', [2.3333]],
    ['monthly_last(D)', [3, 12]],
    ['log(A - 2)', [0.6931, 1.7918]],
    ['A + ABSENT', []],
  ])('%s', (text, expected) => {
    expect(values(text)).toEqual(expected);
  });

  it('treats an absent month as missing, and counts observations in a daily series', () => {
    expect(cells('diff("Gappy one")')).toEqual([['2020-04-01', 4]]);
    expect(cells('rolling_sum("Gappy one", 2)')).toEqual([['2020-04-01', 12]]);
    expect(values('diff(D)')).toEqual([2, 3, 6]);
  });

  it('offers a lagged value once its new period has ended', () => {
    expect(cells('A - lag(B, 2)', '2020-04-30')).toEqual([['2020-04-01', -2]]);
    expect(cells('lag(A)', '2020-05-30').at(-1)).toEqual(['2020-04-01', 4]);
  });

  it('carries a slower series forward from its release until it is stale', () => {
    expect(cells('Q + 0 * A')).toEqual(months('2020-01', [5, 7, 7, 7]));
    expect(cells('Q + 0 * lag(A)').at(-1)).toEqual(['2020-04-01', 7]);
  });

  it('gives no mean for a month that is not over', () => {
    expect(cells('monthly_mean(D)', '2020-02-28')).toEqual([['2020-01-01', 2]]);
  });

  it('compares assets with each other', () => {
    expect(values('asset - cross_mean(asset)', undefined, 'A')).toEqual([0, -4, -8, 2.5]);
    expect(values('cross_rank(asset)', undefined, 'B')).toEqual([0.75, 0.75, 0.25]);
  });
});

describe('dates that share one computation', () => {
  const [start, end] = [parseDay('2020-01-01'), parseDay('2021-03-01')];

  /** With holes, and by chance early, late and repeated releases. */
  function messyHistory(name: string, frequency: Frequency, seed: number) {
    const random = seededRandom(seed);
    const [lag, mess] = [random.integer(3) * 9, random.integer(3) * (frequency === 'daily' ? 0.01 : 0.1)];
    const rows: Row[] = [];
    for (let index = periodIndex(start + random.integer(90), frequency); lastDayOf(index, frequency) < end; index++) {
      const [period, periodEnd] = [formatDay(firstDayOf(index, frequency)), lastDayOf(index, frequency)];
      if (random.uniform() < 0.05 || (frequency === 'daily' && weekdayOf(index) > 5)) continue;
      const release = periodEnd + lag + (random.uniform() < mess ? random.integer(80) - 30 : 0);
      rows.push([period, 1 + random.uniform(), formatDay(release)]);
      if (random.uniform() < mess)
        rows.push([
          period,
          random.uniform() < 0.2 ? NaN : 1 + random.uniform(),
          formatDay(release + 1 + random.integer(60)),
        ]);
    }
    return load(undefined, source(frequency, rows, name), { lag }).history;
  }

  const expression = fc.letrec<{ any: string }>((tie) => ({
    any: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('A', 'B', 'C', 'D', 'W', 'Q', 'asset'),
      fc
        .tuple(fc.constantFrom('lag', 'diff', 'ewma', 'rolling_mean'), tie('any'), fc.integer({ min: 1, max: 3 }))
        .map(([name, x, count]) => `${name}(${x}, ${count})`),
      fc
        .tuple(fc.constantFrom('expanding_mean', 'quarterly_mean', 'quarterly_last', 'cross_mean'), tie('any'))
        .map(([name, x]) => `${name}(${x})`),
      fc.tuple(fc.constantFrom('mean', 'max'), tie('any'), tie('any')).map(([name, x, y]) => `${name}(${x}, ${y})`),
    ),
  })).any;

  it('get exactly what they would have computed alone', () => {
    const frequencies = { A: 'monthly', B: 'monthly', C: 'daily', D: 'daily', W: 'weekly', Q: 'quarterly' } as const;
    const dates = Array.from({ length: 110 }, (_, at) => start + 4 * at);
    const property = fc.property(expression, fc.nat(1e6), (text, seed) => {
      const histories = Object.entries(frequencies).map(([name, frequency], at) =>
        messyHistory(name, frequency, seed * 8 + at),
      );
      const visible = (column: ReturnType<typeof columnOn>) =>
        column.periods.length === 0
          ? ''
          : [column.frequency, column.shelfLife, column.periods, column.values, column.known].join('|');
      const shared = shareAcrossDates(
        dates,
        (date) => columnOn(text, histories, date, 'A'),
        (value, served) => [{ value, served }],
      );
      for (const { served, value } of shared) {
        for (const date of served)
          expect(visible(cropTo(value, date)), formatDay(date)).toBe(visible(columnOn(text, histories, date, 'A')));
      }
    });
    fc.assert(property, { numRuns: 400 });
  });

  it('are all of them, when nothing is revised', () => {
    const days = Array.from({ length: 500 }, (_, at) => start + at);
    const histories = [
      history(
        'D',
        'daily',
        days.map((day) => [formatDay(day), day]),
      ),
      history('A', 'monthly', months('2020-01', [1, 2, 3, 4]), 45),
    ];
    expect(
      shareAcrossDates(
        days,
        (date) => columnOn('expanding_mean(D) / A', histories, date),
        (_, served) => [served],
      ),
    ).toEqual([days]);
  });
});
