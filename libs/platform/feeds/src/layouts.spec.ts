import type { ReadSettings } from '@leadline/domain';
import { describe, expect, it } from 'vitest';
import { readSeriesBytes } from './read-series';
import { read } from './reading.fixture';

const monthly = (name: string, first = 1, second = 2) => `${name} monthly: 2020-01-01=${first} 2020-02-01=${second}`;
const A = monthly('A');
const B = monthly('B', 3, 4);
const REVISED = 'A monthly: 2020-01-01@2020-02-07=1 2020-01-01@2020-03-06=5 2020-02-01@2020-03-06=2';

describe('layouts', () => {
  it.each<[string, string, string[], ReadSettings?]>([
    ['wide', 'date,A,B\n2020-01,1,3\n2020-02,2,4', [A, B]],
    ['dates last', 'A,B,when\n1,3,2020-01\n2,4,2020-02', [A, B]],
    ['no header', '2020-01,1\n2020-02,2', [monthly('file')]],
    ['a header that says only "value"', 'date,value\n2020-01,1\n2020-02,2', [monthly('file')]],
    ['numbered rows', ',date,A\n0,2020-01,1\n1,2020-02,2', [A]],
    ['an id for each row', 'id,date,A\n17,2020-01,1\n18,2020-02,2', [A]],
    ['an empty first column', ',,\n,Date,A\n,2020-01,1\n,2020-02,2', [A]],
    ['tickers that are numbers', 'Date,7203,6758\n2020-01,1,3\n2020-02,2,4', [monthly('7203'), monthly('6758', 3, 4)]],
    [
      'values that look like years',
      'Month,A,B\nJan-20,2001,2002\nFeb-20,2003,2004',
      [monthly('A', 2001, 2003), monthly('B', 2002, 2004)],
    ],
    ['units under the header', 'Date,A,B\n,$/day,kt\n2020-01,1,3\n2020-02,2,4', [A, B]],
    [
      'a spanning header',
      ',X,,Y,\nDate,bid,ask,bid,ask\n2020-01,1,1,1,1\n2020-02,2,2,2,2',
      ['X bid', 'X ask', 'Y bid', 'Y ask'].map((name) => monthly(name)),
    ],
    [
      'fields above tickers',
      'Price,Close,High\nTicker,A,A\nDate,,\n2020-01,1,3\n2020-02,2,4',
      [monthly('Close A'), monthly('High A', 3, 4)],
    ],
    ['an instrument above its field', ',A\nDate,PX_LAST\n2020-01,1\n2020-02,2', [monthly('A PX_LAST')]],
    [
      'titles with dates and numbers',
      'Exported,2024-05-01\nRows,2\nBase,2017,100\n\nDate,A\n2020-01,1\n2020-02,2',
      [A],
    ],
    ['remarks above the dates', '"",A\nunit,USD\nlast update,2024-01-02\n2020-01,1\n2020-02,2', [A]],
    [
      'an instrument among the titles',
      'Security,A\nStart Date,1/2/2020\n\nDate,PX_LAST\n2020-01,1\n2020-02,2',
      [monthly('A PX_LAST')],
    ],
    ['names above units', ',A,B\nDate,No,DWT\n2020-01,1,3\n2020-02,2,4', [monthly('A No'), monthly('B DWT', 3, 4)]],
    ['status flags', 'geo\t2020-01 \t2020-02\nA\t1 b\t2 p', [A]],
    [
      'contracts over daily prices',
      'Date,Jan-24,Feb-24\n2023-12-04,1,1\n2023-12-05,2,3',
      ['Jan-24 daily: 2023-12-04=1 2023-12-05=2', 'Feb-24 daily: 2023-12-04=1 2023-12-05=3'],
    ],
    ['a delimiter line', 'sep=;\nDate;A\n2020-01;1\n2020-02;2', [A]],
    [
      'totals and footers',
      'Date,A\n2020-01,1\n2020-02,2\nTotal,3\n\nSource: Example, 2024\nProvisional, may change',
      [A],
    ],
    ['a note among the rows', 'Date,A\n2020-01,1\n\nNew method, see the notes\n2020-02,2', [A]],
    ['a repeated header', 'Date,A\n2020-01,1\nDate,A\n2020-02,2', [A]],
    ['comments', '# made by hand\nDate,A\n2020-01,1\n#2020-02,9\n2020-02,2', [A]],
    ['columns lined up with spaces', 'DATE       A   B\n2020-01    1   3\n2020-02    2   4', [A, B]],
    [
      'series with the names of labels',
      'date,Fund,10Y note\n2020-01,1,3\n2020-02,2,4',
      [monthly('Fund'), monthly('10Y note', 3, 4)],
    ],
    ['a row given twice', 'date,A\n2020-02,2\n2020-01,1\n2020-02,2', [A]],
    ['long', 'date,ticker,close\n2020-01,A,1\n2020-01,B,3\n2020-02,A,2\n2020-02,B,4', [A, B]],
    ['long under unknown headers', 'd,what,x\n2020-01,A,1\n2020-01,B,3\n2020-02,A,2\n2020-02,B,4', [A, B]],
    ['long with flags', 'series,date,value,status,unit\nA,2020-01,1,final,t\nA,2020-02,2,early,t', [A]],
    [
      'long with numeric ids',
      'id,date,value\n7,2020-01,1\n7,2020-02,2\n9,2020-01,3\n9,2020-02,4',
      [monthly('7'), monthly('9', 3, 4)],
    ],
    [
      'long with two fields',
      'symbol,date,bid,ask\nA,2020-01,1,3\nA,2020-02,2,4',
      [monthly('A bid'), monthly('A ask', 3, 4)],
    ],
    [
      'long with two keys',
      'country,indicator,date,value\nUS,a,2020-01,1\nUS,b,2020-01,3\nUS,a,2020-02,2\nUS,b,2020-02,4',
      [monthly('a'), monthly('b', 3, 4)].map((text) => `US ${text}`),
    ],
    ['year and month apart', 'Year,Month,A\n2020,1,1\n2020,2,2', [A]],
    [
      'the BLS form',
      'Series ID,Year,Period,Label,Value\nA,2020,M01,2020 Jan,1\nA,2020,M02,2020 Feb,2\nA,2020,M13,2020 Annual,9',
      [A],
    ],
    ['year, month and day apart', 'year,month,day,A\n2020,1,2,1\n2020,1,3,2', ['A daily: 2020-01-02=1 2020-01-03=2']],
    ['a grid of years and months', 'Year,Jan,Feb,Annual\n2020,1,2,9', [monthly('file')]],
    ['months across', 'Route,Unit,Jan-20,Feb-20,Total\nA,t,1,2,3\nB,t,3,4,7', [A, B]],
    [
      'years across',
      'Name,2019,2020\nA,1700,1701\nB,1,..',
      ['A annual: 2019-01-01=1700 2020-01-01=1701', 'B annual: 2019-01-01=1'],
    ],
    [
      'years above quarters',
      'Line,,2019,2020,\n,,Q4,Q1,Q2\n1,A,1,2,3',
      ['A quarterly: 2019-10-01=1 2020-01-01=2 2020-04-01=3'],
    ],
    ['side by side', 'Date,A,,Date,B\n2020-01,1,,2020-02,4\n2020-02,2,,2020-01,3', [A, B]],
    [
      'side by side under instruments',
      'A,,,B,\nDate,Last,,Date,Last\n2020-01,1,,2020-01,3\n2020-02,2,,2020-02,4',
      [monthly('A Last'), monthly('B Last', 3, 4)],
    ],
    ['two tables', 'Date,A\n2020-01,1\n2020-02,2\n\nDate,B\n2020-01,3\n2020-02,4', [A, B]],
    [
      'two tables with one header',
      'North\nDate,A\n2020-01,1\n2020-02,2\n\nSouth\nDate,A\n2020-01,3\n2020-02,4',
      [monthly('North A'), monthly('South A', 3, 4)],
    ],
    [
      'two frequencies in one table',
      'date,M,Q\n2020-01-01,1,5\n2020-02-01,2,\n2020-04-01,,6\n2020-07-01,,7',
      [monthly('M'), 'Q quarterly: 2020-01-01=5 2020-04-01=6 2020-07-01=7'],
    ],
    [
      'vintages as rows',
      'vintage,date,A\n2020-03-06,2020-02,2\n2020-03-06,2020-01,5\n2020-02-07,2020-01,1\n2020-04-03,2020-02,2',
      [REVISED],
    ],
    ['vintages as columns', 'date,A_20200403,A_20200207,A_20200306\n2020-01,5,1,5\n2020-02,2,.,2', [REVISED]],
    [
      'vintages known to the quarter',
      'DATE,A65Q4,A66Q1\n1965:Q2,1,1\n1965:Q3,2,3',
      ['A quarterly: 1965-04-01@1965-12-31=1 1965-07-01@1965-12-31=2 1965-07-01@1966-03-31=3'],
    ],
    [
      'a dropped period',
      'series,date,realtime_start,value\nA,2020-01,2020-02-07,1\nA,2020-01,2020-03-06,',
      ['A monthly: 2020-01-01@2020-02-07=1 2020-01-01@2020-03-06=NaN'],
    ],
    [
      'a stated layout',
      'x\nd,u,v,k\n2020-01,1,3,p\n2020-02,2,4,p',
      [monthly('file/p')],
      { headerRow: 2, dateColumn: 'A', valueColumns: ['u'], nameColumns: ['k'], name: '{file}/{series}' },
    ],
  ])('%s', async (_, text, expected, settings) => {
    expect(await read(text, settings)).toEqual(expected);
  });

  it.each<[string, string, RegExp]>([
    ['a mistyped date', 'date,A\n2020-01-01,1\n2020-O2-01,2\n2020-03-01,3', /row 3.*"2020-O2-01" is not a date/],
    ['a mistyped first date', 'date,A\n2020-O1-01,1\n2020-02-01,2\n2020-03-01,3', /row 2.*not a date/],
    ['a mistyped last date', 'date,A\n2020-01-01,1\n2020-02-01,2\n2020-O3-01,3', /row 4.*not a date/],
    ['a year out of range', 'date,A\n2021-02-28,1\n9999-12-31,2', /row 3.*outside the years.*1600 to 2200/],
    ['a day that does not exist', 'date,A\n2021-02-28,1\n2021-02-29,2', /row 3.*not a date that exists/],
    ['a value with no date', 'date,A\n2020-01,1\n,2\n2020-03,3', /row 3.*no date/],
    ['an unquoted thousand', 'date,A\n2020-01,1,234\n2020-02,2', /row 2 has 3 cells/],
    ['a much wider row under two headers', ',X\ndate,A\n2020-01,1\n2020-02,2,,3', /row 4 has 4 cells/],
    ['an open quotation mark', 'date,A\n2020-01,"1\n2020-02,2', /row 2.*quotation/],
    ['two columns with one name', 'date,A,A\n2020-01,1,3\n2020-02,2,4', /same name/],
    ['a row with no series', 'series,date,value\nA,2020-01,1\n,2020-02,2', /row 3.*no name/],
    ['a series spelled two ways', 'series,date,value\nPAY,2020-01,1\npay,2020-02,2', /two ways/],
    [
      'duplicates with a remark',
      'date,A,x\n2020-01,1,a\n2020-02,2,a\n2020-02,3,b\n2020-03,1,a',
      /rows 3, 4.*2020-02-01/,
    ],
    ['times of day', 'time,A\n2020-01-02 09:00,1\n2020-01-02 10:00,2\n2020-01-03 09:00,3', /two values for 2020-01-02/],
    [
      'a stray day among months',
      'date,A\n2020-01-01,1\n2020-02-01,2\n2020-03-01,3\n2020-03-17,4',
      /one period.*frequency/,
    ],
    ['one day alone', 'date,A\n2020-01-02,1', /frequency/],
    ['numbers with units', 'date,A,B\n2020-01,1,12 kt\n2020-02,2,13 kt', /row 2, column "B"/],
    ['an undeclared -999', 'date,A\n2020-01,1\n2020-02,-999', /row 3.*missing: \[-999\]/],
    ['contracts or vintages', 'date,CL_20200320,CL_20200421\n2020-01-02,1,3\n2020-01-03,2,4', /vintages/],
    ['a web page', '<!DOCTYPE html><p>Sign in', /web page/],
  ])('refuses %s', async (_, text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });

  it('says which rows and columns it left out', async () => {
    const text = 'Fleet\n\nDate,A,Broker\n2020-01,1,x\n2020-02,2,y\nTotal,3\nProvisional';
    const { leftOut, notes, tables } = await readSeriesBytes(Buffer.from(text), 'a.csv');
    expect(leftOut.map(({ row, reason }) => `${row} ${reason}`)).toEqual([
      '1 is above the table',
      '6 is a summary',
      '7 holds no values',
    ]);
    expect(notes).toEqual([expect.stringContaining('"Broker"')]);
    expect(tables).toMatchObject([{ title: 'Fleet', firstRow: 4, lastRow: 5, dateColumns: ['column "Date"'] }]);
  });

  it('takes the frequency of one row from the stored series', async () => {
    const { series } = await readSeriesBytes(Buffer.from('date,A\n2020-01-31,1'), 'a.csv', {
      frequencies: { A: 'monthly' },
    });
    expect(series).toMatchObject([{ frequency: 'monthly', periods: Int32Array.of(18262) }]);
  });

  it('decides from the last row of a long file as from the first', async () => {
    const rows = Array.from({ length: 12_000 }, (_, at) => `S${Math.floor(at / 2)};0${1 + (at % 2)}/02/2020;1.250`);
    const series = await read(['series;date;value', ...rows, 'Z;13/02/2020;1,5', ''].join('\r\n'));
    expect([series.length, series[0]]).toEqual([6001, 'S0 daily: 2020-02-01=1250 2020-02-02=1250']);
  });
});
