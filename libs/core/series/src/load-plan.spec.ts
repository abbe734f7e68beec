import { formatDay, parseDay } from '@leadline/domain';
import { describe, expect, it } from 'vitest';
import { asOf } from './as-of';
import { cellsOf, load, months, source, type Row } from './histories.fixture';
import { ESTIMATED, type History, type Rows } from './history';
import { planNewLag } from './load-plan';

const monthly = (values: number[], from = '2020-01') => source('monthly', months(from, values));
const valuesOn = (history: History, day: string) => [...asOf(history, parseDay(day)).values];
const rowsOf = ({ periods, releases, values, bases }: Rows) =>
  Array.from(
    periods,
    (period, row) =>
      `${formatDay(period)} ${values[row]} ${formatDay(releases[row])}${bases[row] === ESTIMATED ? ' est' : ''}`,
  );

describe('a load without vintage dates', () => {
  const { history: first } = load(undefined, monthly([1, 2, 3]), { today: '2020-04-05' });

  it('is dated at period end plus the lag, and never after its arrival', () => {
    expect(rowsOf(first)).toEqual([
      '2020-01-01 1 2020-02-10 est',
      '2020-02-01 2 2020-03-10 est',
      '2020-03-01 3 2020-04-05 est',
    ]);
    expect(valuesOn(first, '2020-03-09')).toEqual([1]);
    expect(valuesOn(first, '2020-03-10')).toEqual([1, 2]);
  });

  it('changes nothing the second time', () => {
    expect(rowsOf(load(first, monthly([1, 2, 3])).plan.rows)).toEqual([]);
  });

  it('estimates new periods in the same way', () => {
    expect(rowsOf(load(first, monthly([1, 2, 3, 4])).plan.rows)).toEqual(['2020-04-01 4 2020-05-10 est']);
  });

  it.each([monthly([1, 9, 3]), monthly([9], '2020-02')])('adds one row for a one-row correction', (correction) => {
    const { plan, history } = load(first, correction, { today: '2020-06-01' });
    expect(rowsOf(plan.rows)).toEqual(['2020-02-01 9 2020-06-01']);
    expect(valuesOn(history, '2020-05-31')).toEqual([1, 2, 3]);
    expect(valuesOn(history, '2020-06-01')).toEqual([1, 9, 3]);
  });

  it('never shows a new period beside values of an older base year', () => {
    const rebased = load(first, monthly([10, 20, 30, 40]), { today: '2020-08-01' }).history;
    const extended = load(rebased, monthly([10, 20, 30, 40, 50]), { today: '2020-09-01' }).history;
    expect(valuesOn(extended, '2020-07-31')).toEqual([1, 2, 3]);
    expect(valuesOn(extended, '2020-08-01')).toEqual([10, 20, 30, 40, 50]);
  });

  it('drops the old base year where a rebased load does not reach', () => {
    const old = load(undefined, monthly(Array<number>(20).fill(100))).history;
    expect(valuesOn(load(old, monthly(Array<number>(15).fill(80), '2020-06')).history, '2030-01-01')).toEqual(
      Array(15).fill(80),
    );
  });

  it('starts a new estimated history when restated', () => {
    const { history } = load(first, monthly([10, 20]), { restate: true });
    expect(rowsOf(history)).toEqual(['2020-01-01 10 2020-02-10 est', '2020-02-01 20 2020-03-10 est']);
    expect(rowsOf(load(history, monthly([10, 20]), { restate: true }).plan.rows)).toEqual([]);
  });

  it('is dated again when the lag is corrected, but not past a revision', () => {
    const revised = load(first, monthly([1, 2, 4]), { today: '2020-05-01' }).history;
    const plan = planNewLag(revised, 40, parseDay('2021-01-01'));
    expect(plan.startsHistory).toBe(true);
    expect(rowsOf(plan.rows)).toEqual([
      '2020-01-01 1 2020-03-11 est',
      '2020-02-01 2 2020-04-09 est',
      '2020-03-01 4 2020-05-01',
    ]);
  });
});

describe('a load with vintage dates', () => {
  const rows: Row[] = [
    ['2020-01-01', 1, '2020-04-03'],
    ['2020-02-01', 2, '2020-04-03'],
    ['2020-02-01', 2.5, '2020-05-03'],
    ['2020-03-01', 3, '2020-04-03'],
    ['2020-04-01', 4, '2020-05-03'],
  ];
  const { history } = load(undefined, source('monthly', rows));

  it('keeps them, and estimates the history before the first', () => {
    expect(valuesOn(history, '2020-02-10')).toEqual([1]);
    expect(valuesOn(history, '2020-04-02')).toEqual([1, 2]);
    expect(valuesOn(history, '2020-05-02')).toEqual([1, 2, 3]);
    expect(valuesOn(history, '2020-05-03')).toEqual([1, 2.5, 3, 4]);
  });

  it('replaces an estimated history and its revisions', () => {
    const revised = load(load(undefined, monthly([7, 7, 7, 7, 7])).history, monthly([8])).history;
    expect(rowsOf(load(revised, source('monthly', rows)).history)).toEqual(rowsOf(history));
  });

  it('appends only what is new', () => {
    expect(rowsOf(load(history, source('monthly', rows)).plan.rows)).toEqual([]);
    const { plan } = load(
      history,
      source('monthly', [
        ['2020-04-01', 4, '2020-06-03'],
        ['2020-05-01', 5, '2020-06-03'],
      ]),
    );
    expect(plan.startsHistory).toBe(false);
    expect(rowsOf(plan.rows)).toEqual(['2020-05-01 5 2020-06-03']);
  });

  it('skips whole a vintage that has lost most of its history', () => {
    const truncated = source('monthly', [
      ...['2020-01-01', '2020-02-01', '2020-03-01'].flatMap((period): Row[] => [
        [period, 1, '2020-04-03'],
        [period, NaN, '2020-05-03'],
        [period, 1, '2020-06-03'],
      ]),
      ['2020-04-01', 4, '2020-05-03'],
    ]);
    const { plan, history: stored } = load(undefined, truncated);
    expect(plan.suspects).toMatchObject([
      { releasedOn: parseDay('2020-05-03'), reason: 'lostHistory: it drops 3 of 3 periods' },
    ]);
    expect(valuesOn(stored, '2020-05-31')).toEqual([1, 1, 1]);
    expect(valuesOn(stored, '2020-06-03')).toEqual([1, 1, 1, 4]);
    expect(rowsOf(load(stored, truncated).plan.rows)).toEqual([]);
  });

  it('lets a vintage drop a few periods', () => {
    const { history: shorter } = load(history, source('monthly', [['2020-01-01', NaN, '2020-06-03']]));
    expect(cellsOf(asOf(shorter, parseDay('2020-06-03')))[0]).toEqual(['2020-02-01', 2.5]);
  });

  it('does not let one dated row replace a long history', () => {
    const { plan } = load(
      load(undefined, monthly([1, 2, 3])).history,
      source('monthly', [['2020-04-01', 4, '2020-05-03']]),
    );
    expect(rowsOf(plan.rows)).toEqual([]);
    expect(plan.suspects[0].reason).toContain('a history of 3 periods with one of 1');
  });

  it('refuses a vintage from the future', () => {
    expect(() => load(undefined, source('monthly', rows), { today: '2020-04-30' })).toThrow(
      'X has a vintage dated 2020-05-03',
    );
  });
});
