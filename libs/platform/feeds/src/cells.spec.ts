import type { ReadSettings } from '@leadline/domain';
import { describe, expect, it } from 'vitest';
import { read } from './reading.fixture';

async function periodsOf(dates: string[], settings?: ReadSettings) {
  const [series] = await read(['date\tA', ...dates.map((date) => `${date}\t1`)].join('\n'), settings);
  return series.slice(2).replaceAll('=1', '');
}

async function valuesOf(cells: string[], settings?: ReadSettings, delimiter = ',') {
  const rows = cells.map((cell, at) => `${2001 + at}${delimiter}"${cell}"`);
  const [series] = await read([`year${delimiter}A`, ...rows].join('\n'), settings);
  return [...series.matchAll(/=(\S+)/g)].map(([, value]) => Number(value));
}

describe('dates', () => {
  it.each([
    ...[
      '2023-03-14',
      '2023/3/14',
      '20230314',
      '14.03.2023',
      '14.3.23',
      '3/14/2023',
      '14/03/2023',
      '14-Mar-23',
      '14MAR2023',
    ],
    ...['March 14th, 2023', 'Tue, 14 Mar 2023 09:00:00 GMT', '14. März 2023', '14 de marzo de 2023', '2023年3月14日'],
    ...['2023-03-14T23:30:00-05:00', '3/14/2023 12:00:00 AM', '44999', '1678752000', '1678752000000'],
  ])('reads the day %s', async (text) => {
    expect(await periodsOf([text], { frequency: 'daily' })).toBe('daily: 2023-03-14');
  });

  it.each(['2023-03', '2023M03', '202303', '03/2023', 'Mar-23', 'March 2023', '2023 MAR', 'mars 2023', 'Mar 2023 (p)'])(
    'reads the month %s',
    async (text) => expect(await periodsOf([text])).toBe('monthly: 2023-03-01'),
  );

  it.each(['2023Q2', '2023-Q2', '2023:Q2', 'Q2 2023', '2Q23', "Q2'23", '2nd quarter 2023'])(
    'reads the quarter %s',
    async (text) => {
      expect(await periodsOf([text])).toBe('quarterly: 2023-04-01');
    },
  );

  it.each<[string[], string, ReadSettings?]>([
    [['2020-W01', '2020-W53'], 'weekly: 2019-12-30 2020-12-28'],
    [['2023-01-06', '2023-01-13', '2023-01-19', '2023-01-27'], 'weekly: 2023-01-02 2023-01-09 2023-01-16 2023-01-23'],
    [['2023-03-31', '2023-04-28', '2023-05-31', '2023-06-30'], 'monthly: 2023-03-01 2023-04-01 2023-05-01 2023-06-01'],
    [['2020-12-31', '2021-12-31'], 'annual: 2020-01-01 2021-01-01'],
    [['01/11/2020', '01/12/2020', '01/01/2021'], 'monthly: 2020-11-01 2020-12-01 2021-01-01'],
    [['11/01/2020', '12/01/2020', '01/01/2021'], 'monthly: 2020-11-01 2020-12-01 2021-01-01'],
    [['23-01-30', '23-01-31', '23-02-01'], 'daily: 2023-01-30 2023-01-31 2023-02-01'],
    [['Dec-99', 'Jan-00'], 'monthly: 1999-12-01 2000-01-01'],
    [['01/02/2020', '01/03/2020'], 'daily: 2020-01-02 2020-01-03', { dateOrder: 'mdy' }],
    [['2020-01-31T23:00:00Z', '2020-02-29T23:00:00Z'], 'monthly: 2020-02-01 2020-03-01', { timeZone: 'Europe/Oslo' }],
  ])('reads %j', async (dates, expected, settings) => {
    expect(await periodsOf(dates, settings)).toBe(expected);
  });

  it.each<[string[], RegExp]>([
    [['01/01/2020', '02/01/2020', '03/01/2020'], /ambiguous.*dateOrder: dmy/],
    [['13/01/2020', '14/01/2020', '01/15/2020'], /row 4.*day first/],
    [['2020-01-31T23:00:00Z', '2020-02-29T23:00:00Z'], /timeZone/],
  ])('refuses %j', async (dates, message) => {
    await expect(periodsOf(dates)).rejects.toThrow(message);
  });
});

describe('numbers', () => {
  it.each<[string[], number[], ReadSettings?]>([
    [
      ['1,234', '999', '12,34,567.5'],
      [1234, 999, 1234567.5],
    ],
    [
      ['1.234', '2', '1.001', '2,5'],
      [1234, 2, 1001, 2.5],
    ],
    [
      ['1.234', '0.125'],
      [1.234, 0.125],
    ],
    [
      ['1 234,5', '1\u202f000', "2'000"],
      [1234.5, 1000, 2000],
    ],
    [
      ['(2.5)', '−3', '4-', '+5', '($6)', '-$7', '$(8)', '9 €'],
      [-2.5, -3, -4, 5, -6, -7, -8, 9],
    ],
    [
      ['2.5%', '(1.1%)', '1.5K', '2M', '1.5e3', '3.1 p', '4*'],
      [2.5, -1.1, 1500, 2e6, 1500, 3.1, 4],
    ],
    [['2.5%', '1.1%'], [0.025, 0.011], { percent: 'fraction' }],
    [
      ['1', '.', 'NA', '#N/A', 'n.a.', '-', 'null', ':', '2'],
      [1, 2],
    ],
    [['1', 'closed', '-999.0'], [1], { missing: ['closed', '-999'] }],
    [['1,234', '2,345'], [1.234, 2.345], { decimal: 'comma' }],
  ])('reads %j', async (cells, expected, settings) => {
    expect(await valuesOf(cells, settings)).toEqual(expected);
  });

  it.each(['0x1F', '1e999', 'Infinity', '1.2.3', '1,23,4', '(5', '--5', '<0.1', '1-2'])('refuses %s', async (cell) => {
    await expect(valuesOf(['1', cell, '2'])).rejects.toThrow(/row 3, column "A".*not a number/);
  });

  it('refuses marks that disagree or that could be either', async () => {
    await expect(valuesOf(['1.5', '2,5'])).rejects.toThrow(/row 3.*decimal mark/);
    await expect(valuesOf(['1.234', '2.345'], {}, ';')).rejects.toThrow(
      /ambiguous.*`decimal: point`, or `decimal: comma`/,
    );
  });
});
