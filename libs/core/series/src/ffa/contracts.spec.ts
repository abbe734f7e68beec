import { formatDay, parseDay, periodIndex, weekdayOf } from '@leadline/domain';
import { describe, expect, it } from 'vitest';
import { contractLabel, lastIndexDay, parseContract, quotedPeriod } from './contracts';
import { isIndexDay } from './index-days';

describe('the contract calendar', () => {
  it('closes on bank holidays and after Christmas Eve', () => {
    const days = Array.from({ length: 365 }, (_, offset) => parseDay('2017-01-01') + offset);
    const closed = days.filter((day) => weekdayOf(day) <= 5 && !isIndexDay(day));
    expect(closed.map((day) => formatDay(day).slice(5)).join(' ')).toBe(
      '01-02 04-14 04-17 05-01 05-29 08-28 12-25 12-26 12-27 12-28 12-29',
    );
  });

  it.each(['1981-04-17', '2000-04-21', '2008-03-21', '2011-04-22', '2038-04-23', '2049-04-16'])(
    'closes on Good Friday, %s',
    (date) => {
      expect([-1, 0, 3, 4].map((offset) => isIndexDay(parseDay(date) + offset))).toEqual([true, false, false, true]);
    },
  );

  it.each(['2008-09-30', '2008-12-24', '2017-12-22', '2012-06-29', '2013-03-28', '2018-03-29', '1997-03-27'])(
    'settles a quarter on %s',
    (date) => {
      expect(formatDay(lastIndexDay(periodIndex(parseDay(date), 'quarterly'), 'quarterly'))).toBe(date);
    },
  );

  it.each([
    ['quarter+1', '2008-09-29', '2008-Q4'],
    ['quarter+1', '2008-09-30', '2009-Q1'],
    ['quarter+1', '2008-10-01', '2009-Q1'],
    ['quarter+1', '2008-12-23', '2009-Q1'],
    ['quarter+1', '2008-12-24', '2009-Q2'],
    ['quarter+1', '2008-12-31', '2009-Q2'],
    ['quarter+1', '2013-03-28', '2013-Q3'],
    ['month+0', '2011-04-27', '2011-04'],
    ['month+0', '2011-04-28', '2011-05'],
    ['month+2', '2020-08-28', '2020-11'],
    ['year+1', '2017-12-21', '2018'],
    ['year+1', '2017-12-22', '2019'],
  ])('takes %s on %s to be %s', (text, date, label) => {
    const contract = parseContract(text);
    expect(contractLabel(quotedPeriod(parseDay(date), contract), contract.tenor)).toBe(label);
  });
});
