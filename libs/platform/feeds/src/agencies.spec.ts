import { utils, write } from '@e965/xlsx';
import { readSettingsSchema } from '@leadline/domain';
import { tableFromArrays, tableToIPC, timestamp } from '@uwdata/flechette';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import type { ReadOptions } from './read-series';
import { read } from './reading.fixture';

const A = 'A monthly: 2020-01-01=1 2020-02-01=2';
const column = (dates: string) => ['Date,A', ...dates.split(' ').map((date) => `${date},1`)].join('\n');

describe('periods that are numbered within their year', () => {
  it.each<[string, string, ReadOptions?]>([
    ['1960:03 1960:04 1961:01', 'quarterly: 1960-07-01 1960-10-01 1961-01-01'],
    ['1960.3 1960.4 1961.1', 'quarterly: 1960-07-01 1960-10-01 1961-01-01'],
    ['1960:03 1960:04 1960:05', 'monthly: 1960-03-01 1960-04-01 1960-05-01'],
    ['1960:02', 'quarterly: 1960-04-01', { frequencies: { A: 'quarterly' } }],
    ['1960:02', 'monthly: 1960-02-01', { frequencies: { A: 'monthly' } }],
    ['1960:04 1961:01', 'quarterly: 1960-10-01 1961-01-01', { frequencies: { A: 'monthly' } }],
    ['1960-03', 'quarterly: 1960-01-01', { frequency: 'quarterly' }],
    ['1871.09 1871.1 1871.11', 'monthly: 1871-09-01 1871-10-01 1871-11-01'],
    ['1871.1 1871.11 1871.12', 'monthly: 1871-10-01 1871-11-01 1871-12-01'],
    ['1871.12 1872.1 1872.2', 'monthly: 1871-12-01 1872-01-01 1872-02-01'],
  ])('reads %s as %s', async (dates, expected, options) => {
    expect((await read(column(dates), options))[0].replaceAll('=1', '')).toBe(`A ${expected}`);
  });

  it('reads quarters in a column of their own', async () => {
    expect(await read('Year,Period,A\n1960,4,1\n1961,1,2')).toEqual(['A quarterly: 1960-10-01=1 1961-01-01=2']);
  });

  it.each<[string, RegExp, ReadOptions?]>([
    ['1960:01 1960:02', /month or a quarter/],
    ['1960-01 1960-02 1960-03 1960-04 1961-01', /month or a quarter/],
    ['1871.1', /January.*October/, { frequency: 'monthly' }],
    ['2015 2015.5 2016', /fraction of a year/],
    ['2015.25 2015.5 2015.75', /not a date/],
  ])('refuses %s', async (dates, message, options) => {
    await expect(read(column(dates), options)).rejects.toThrow(message);
  });
});

describe('timestamps in a zone', () => {
  function parquet(instants: string[], key?: string, value?: string) {
    const columnData = [
      { name: 'date', data: instants.map((text) => new Date(text)) },
      { name: 'A', data: [1, 2] },
    ];
    return new Uint8Array(parquetWriteBuffer({ columnData, kvMetadata: key ? [{ key, value }] : [] }));
  }
  const arrowSchema = (zone: string) =>
    Buffer.from(
      tableToIPC(tableFromArrays({ date: [0] }, { types: { date: timestamp(1, zone) } }), { format: 'stream' })!,
    ).toString('base64');
  const SINGAPORE = ['2024-04-01T16:00Z', '2024-04-02T16:00Z'];
  const DAYS = ['A daily: 2024-04-02=1 2024-04-03=2'];

  it.each(['Asia/Singapore', '+08:00'])('counts for their day in %s', async (zone) => {
    expect(await read(parquet(SINGAPORE, 'ARROW:schema', arrowSchema(zone)))).toEqual(DAYS);
  });

  it('keeps an evening west of Greenwich on its own day', async () => {
    const file = parquet(['2024-04-03T01:00Z', '2024-04-04T01:00Z'], 'ARROW:schema', arrowSchema('America/Chicago'));
    expect(await read(file)).toEqual(DAYS);
    expect(await read(file, { timeZone: 'UTC' })).toEqual(['A daily: 2024-04-03=1 2024-04-04=2']);
  });

  it("takes the zone from pandas' metadata where Arrow's is absent", async () => {
    const columns = [{ field_name: 'date', metadata: { timezone: 'Asia/Singapore' } }];
    expect(await read(parquet(SINGAPORE, 'pandas', JSON.stringify({ columns })))).toEqual(DAYS);
  });

  it("refuses London's midnights where the zone was lost", async () => {
    await expect(read(parquet(['2024-03-28T00:00Z', '2024-04-01T23:00Z']))).rejects.toThrow(/row 2.*`timeZone`/);
  });
});

describe('layouts of statistical offices', () => {
  const REVISED = ['A monthly: 2020-01-01@2020-02-27=1 2020-01-01@2020-03-26=5 2020-02-01@2020-03-26=2'];
  const PORTS = ['North annual: 2019-01-01=1 2020-01-01=2', 'South annual: 2019-01-01=3 2020-01-01=4'];
  const ports = (north: string, south: string) =>
    `Year,Port,Port label,Boxes\n2019,${north},North,1\n2019,${south},South,3\n2020,${north},North,2\n2020,${south},South,4`;

  it.each<[string, string, string[]]>([
    ['vintages headed month first', 'Date,A_022720,A_032620\n2020-01,1,5\n2020-02,,2', REVISED],
    ['vintages headed day first', 'Date,A_27022020,A_26032020\n2020-01,1,5\n2020-02,,2', REVISED],
    ['vintages headed with separators', 'Date,A 27.02.2020,A 26.03.2020\n2020-01,1,5\n2020-02,,2', REVISED],
    [
      'contracts headed by their months',
      'Date,C_202403,C_202404\n2024-01-02,1,1\n2024-01-03,2,3',
      ['C_202403 daily: 2024-01-02=1 2024-01-03=2', 'C_202404 daily: 2024-01-02=1 2024-01-03=3'],
    ],
    ['a code that looks like a date', 'Date,F_122530\n2020-01,1\n2020-02,2', [A.replace('A', 'F_122530')]],
    ['codes with leading zeros', ports('008', '012'), PORTS],
    ['codes that lost their zeros', ports('8', '12'), PORTS],
    ['values with leading zeros', 'Date,A\n2020-01,001\n2020-02,002', [A]],
    [
      'a different date over each series',
      'Name,A,B\nBasis,,\nIssued,17-02-2023,18-02-2023\n2020 JAN,1,1\n2020 FEB,2,2',
      [A, A.replace('A', 'B')],
    ],
    [
      'a date above the names',
      'Issued,2023-02-17,2023-02-17\nName,A,B\n2020-01,1,1\n2020-02,2,2',
      [A, A.replace('A', 'B')],
    ],
    ['a gap in the metadata', 'Name,A\n\nCode,X1\nIssued,2023-02-17\n2020-01,1\n2020-02,2', [A]],
    ['a date of publication', ',A\nMasse,t\nPublication date,2023-02-17\n2020-01,1\n2020-02,2', [A]],
    ['stray marks in a note', 'Date,A\n2020-01,1\n2020-02,2\n\n"See the "method", 2021, for more"\n"Provisional', [A]],
    ['a long quoted description', `Notes;"${'word '.repeat(90)}"\nDate;A\n2020-01;1\n2020-02;2`, [A]],
    ['a run of dots', 'Date,A\n2019-12,......\n2020-01,1\n2020-02,2', [A]],
    ['a first row dated by the clock', 'Date,A\n4:00 PM ET,9\n2020-02,2\n2020-01,1', [A]],
    ['a last row dated by the clock', 'Date,A\n2020-01,1\n2020-02,2\n15:30,9', [A]],
  ])('reads %s', async (_, text, expected) => {
    expect(await read(text)).toEqual(expected);
  });

  it.each<[string, string, RegExp]>([
    ['a download cut short within quotation marks', 'Date,A\n"2020-01","1"\n"2020-02","2', /row 3.*quotation/],
    ['a note that swallows rows', 'Date,A\n2020-01,1\n"Revised\n2020-02,2', /row 3.*quotation/],
    ['a time among the dates', 'Date,A\n2020-01,1\n15:30,9\n2020-03,2', /row 3.*not a date/],
  ])('refuses %s', async (_, text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });

  it('leaves out a table of contents, and keeps the numbers of the other tables', async () => {
    const book = utils.book_new();
    const add = (name: string, ...lines: string[]) =>
      utils.book_append_sheet(book, utils.aoa_to_sheet(lines.map((line) => line.split(','))), name);
    add('Start', 'Where,Series,End date', 'Rates,1,2020-02', 'Notes,0,2020-03');
    add('Rates', 'Date,A', '2020-01,1', '2020-02,2');
    add('Notes', 'None');
    const bytes = write(book, { type: 'buffer', bookType: 'xlsx' });
    expect([await read(bytes), await read(bytes, { table: 2 })]).toEqual([[A], [A]]);
  });
});

describe('the advice in a refusal', () => {
  const messageOf = (content: string | Buffer) => read(content).then(String, (error) => error.message as string);
  const inBytes = (name: string) => Buffer.from(`Date,${name}\n2020-01,1\n2020-02,2`, 'latin1');

  it.each<[string | Buffer, string[]]>([
    [column('01/01/2020 02/01/2020 03/01/2020'), ['dateOrder: dmy', 'dateOrder: mdy']],
    [column('1960:01 1960:02'), ['frequency: quarterly', 'frequency: monthly']],
    ['Date,A\n2020-01,1\n2020-02,not yet', ["missing: ['not yet']"]],
    ['Date,Berth,A\n2020-01,1,5.5\n2020-01,2,6.5', ['nameColumns: [Berth]']],
    ['Date,Seen on,A\n2020-01,2020-02-14,1\n2020-01,2020-03-14,2', ['releaseColumn: B']],
    ['Date,A\n2020-01,1\n\nMonth,A\n2020-01,2', ['table: 1', 'table: 2']],
    [`${'Notes\n'.repeat(2500)}Date,A\n2020-01,1\n2020-02,2`, ['skipRows: 2500']],
    [Buffer.from('Date,A\n2020-01,1\n2020-02,2', 'utf16le'), ['encoding: utf-16le']],
    [inBytes('\xd6\xe5\xed\xe0 \xed\xe5\xf4\xf2\xe8'), ['encoding: windows-1251']],
    ['Date,A\n2020-01,1\n2020-02,2x', []],
    ['Time,A,Trader\n2020-01-02 09:00,1,x\n2020-01-02 10:00,2,x', []],
    [column('2020-01-01 2020-02-01 2020-03-01') + '\n2020-03-17,2\n2020-03-17,3', []],
  ])('names only settings that work: %#', async (content, expected) => {
    const advice = [...(await messageOf(content)).matchAll(/`([^`]+)`/g)].map(([, setting]) => setting);
    expect(advice.slice(0, Math.max(1, expected.length))).toEqual(expected);
    for (const setting of advice) expect(await read(content, readSettingsSchema.parse(parse(setting)))).not.toEqual([]);
  });

  it('names the next fault where no setting alone would do', async () => {
    expect(await messageOf(column('01/01/2020 02/01/2020') + '\n03/01/2020,2x')).toMatch(/ambiguous[^`]*Also, row 4/);
  });
});
