import { gzipSync } from 'node:zlib';
import { utils, write, type BookType, type CellObject } from '@e965/xlsx';
import { zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, it } from 'vitest';
import { read } from './reading.fixture';

const A = 'A monthly: 2020-01-01=1 2020-02-01=2.5';
const CSV = 'date,A\n2020-01-01,1\n2020-02-01,2.5\n';
const RECORDS = [
  { date: '2020-01-01', A: 1 },
  { date: '2020-02-01', A: 2.5 },
];
const PAIRS = RECORDS.map(({ date, A }) => [date, A]);

function workbook(sheets: Record<string, unknown[][]>, bookType: BookType = 'xlsx', date1904 = false): Buffer {
  const book = { ...utils.book_new(), Workbook: { WBProps: { date1904 } } };
  for (const [name, rows] of Object.entries(sheets)) utils.book_append_sheet(book, utils.aoa_to_sheet(rows), name);
  return write(book, { type: 'buffer', bookType });
}
const dated = (v: number): CellObject => ({ t: 'n', v, z: 'd-mmm-yy' });

describe('formats', () => {
  const marked = `\ufeff${CSV.replace('A', 'Größe (€)')}`;
  it.each([
    ['utf-8', Buffer.from(marked)],
    ['utf-16le', Buffer.from(marked, 'utf16le')],
    ['utf-16be', Buffer.from(marked, 'utf16le').swap16()],
  ])('decodes %s by its byte order mark', async (_, bytes) => {
    expect(await read(bytes, { encoding: 'windows-1252' })).toEqual([A.replace('A', 'Größe (€)')]);
  });

  it.each([
    ['a name', CSV.replace('A', 'Größe (\x80)'), A.replace('A', 'Größe (€)')],
    ['a number', CSV.replace(',1', ',£1'), A],
  ])(
    'reads %s in windows-1252, and asks for the code page if nothing near the start shows it',
    async (_, text, expected) => {
      expect(await read(Buffer.from(text, 'latin1'))).toEqual([expected]);
      const late = Buffer.from(`${'Notes'.repeat(200)}\n`.repeat(70) + text, 'latin1');
      await expect(read(late)).rejects.toThrow('`encoding: windows-1252`');
      expect(await read(late, { encoding: 'windows-1252' })).toEqual([expected]);
    },
  );

  it('needs no code page for a title', async () => {
    expect(await read(Buffer.from(`© The broker\n${CSV}`, 'latin1'))).toEqual([A]);
  });

  it.each(['Price £', 'Año', '收盘价'])('reads %s in UTF-8, however late it comes', async (name) => {
    for (const lines of [0, 70])
      expect(await read(`${'Notes'.repeat(200)}\n`.repeat(lines) + CSV.replace('A', name))).toEqual([
        A.replace('A', name),
      ]);
  });

  it('goes by content, not by extension', async () => {
    expect(await read(gzipSync(CSV), {}, 'a.xlsx')).toEqual([A]);
  });

  it.each<[string, unknown]>([
    ['records', RECORDS],
    ['wrapped records', { meta: { count: 2, tags: ['x'] }, result: { data: RECORDS } }],
    ['rows under a header', [['date', 'A'], ...PAIRS]],
    ['columns and data', { dataset: { column_names: ['Date', 'A'], data: PAIRS } }],
    ['an index, columns and data', { columns: ['A'], index: [1577836800000, 1580515200000], data: [[1], [2.5]] }],
    ['parallel lists', { date: ['2020-01', '2020-02'], A: [1, 2.5] }],
    ['numbered columns', { date: { 0: '2020-01', 1: '2020-02' }, A: { 0: 1, 1: 2.5 } }],
    ['values by date', { A: Object.fromEntries(PAIRS) }],
    ['records by date', { '2020-01-01': { A: '1' }, '2020-02-01': { A: '2.5' } }],
    ['a list of series', { series: [{ series_id: 'A', updated: '2024-01-01', data: PAIRS }] }],
    [
      'nested names',
      [{ page: 1 }, RECORDS.map(({ date, A }) => ({ country: { id: 'A' }, date, value: A, decimal: 1 }))],
    ],
  ])('reads JSON as %s', async (_, document) => {
    expect(await read(JSON.stringify(document, null, 1))).toEqual([A]);
  });

  it('reads JSON Lines whose last line brings a new key', async () => {
    const lines = [RECORDS[0], { B: 7, ...RECORDS[1] }].map((record) => JSON.stringify(record));
    expect(await read(lines.join('\n'))).toEqual([A, 'B monthly: 2020-02-01=7']);
  });

  it('reads Parquet across row groups', async () => {
    const columnData = [
      { name: 'date', data: RECORDS.map(({ date }) => new Date(date)) },
      { name: 'A', data: [1, 2.5] },
    ];
    expect(await read(new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 1 })))).toEqual([A]);
  });

  it.each<BookType>(['xlsx', 'xls'])('reads the dates and percents of %s as shown', async (type) => {
    const rows = [
      ['Date', 'A'],
      [dated(43831), { t: 'n', v: 0.01, z: '0%' }],
      [dated(43862), { t: 'n', v: 0.025, z: '0.0%' }],
    ];
    expect(await read(workbook({ Notes: [['Read me']], Data: rows }, type))).toEqual([A]);
  });

  it('counts days from 1904 where the workbook does, formatted or not', async () => {
    expect(
      await read(
        workbook(
          {
            a: [
              ['Date', 'A'],
              [dated(42369), 1],
              [dated(42400), 2.5],
            ],
          },
          'xlsx',
          true,
        ),
      ),
    ).toEqual([A]);
    expect(
      await read(
        workbook(
          {
            a: [
              ['Date', 'A'],
              [42369, 1],
              [42400, 2.5],
            ],
          },
          'xlsx',
          true,
        ),
      ),
    ).toEqual([A]);
  });

  it('joins sheets that continue a series, and keeps apart those that differ', async () => {
    const sheet = (...rows: unknown[][]) => [['Date', 'A'], ...rows];
    expect(await read(workbook({ one: sheet(['2020-01', 1]), two: sheet(['2020-02', 2.5]) }))).toEqual([A]);
    const differing = workbook({ X: sheet(...PAIRS), Y: sheet(['2020-01', 9]) });
    expect(await read(differing)).toEqual([`X ${A}`, 'Y A monthly: 2020-01-01=9']);
    expect(await read(differing, { sheet: 'X' })).toEqual([A]);
  });
});

describe('limits and damage', () => {
  const zeros = Buffer.alloc(20 * 2 ** 20, '0');
  it.each<[string, () => string | Uint8Array, RegExp]>([
    ['a gzip bomb', () => gzipSync(Buffer.concat([Buffer.from('['), zeros]).fill('[', 0, 2)), /250 times/],
    ['a zip bomb', () => zipSync({ 'xl/workbook.xml': zeros }), /250 times/],
    ['too many columns', () => `${','.repeat(20_000)}\n${CSV}`, /16,384 columns/],
    ['an endless row', () => `${CSV}"${'x'.repeat(5 * 2 ** 20)}`, /row 4.*4 MB/],
    ['deep nesting', () => '{"a":'.repeat(100) + '1' + '}'.repeat(100), /nesting/],
    ['half a gzip file', () => gzipSync(CSV).subarray(0, 30), /cut short/],
    ['half a workbook', () => workbook({ a: PAIRS }).subarray(0, 2000), /workbook/],
    ['half a JSON document', () => JSON.stringify(RECORDS).slice(0, -5), /not valid JSON/],
    ['text in a record', () => '{"date":"2020-01","A":1}\n{"date":"2020-02","A":"1x"}', /row 2, column "A"/],
    ['false Parquet', () => 'PAR1 and no more', /Parquet/],
  ])('refuses %s', async (_, content, message) => {
    await expect(read(content())).rejects.toThrow(message);
  });
});
