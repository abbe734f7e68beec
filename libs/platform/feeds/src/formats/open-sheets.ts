import { didYouMean, Refusal, type ReadSettings } from '@leadline/domain';
import { LIMITS } from '../limits';
import { SettingNeeded } from '../remedies';
import { delimitedSheet } from './delimited';
import { gunzipped, readHead, readWhole, type Input } from './input';
import type { Sheet } from './sheet';
import { openText } from './text';

type Format = NonNullable<ReadSettings['format']>;

const GZIP = '1f8b';
const SIGNATURES: Partial<Record<string, Format>> = { '504b0304': 'excel', d0cf11e0: 'excel', '50415231': 'parquet' };

/** Goes by the content, because downloads often have the wrong extension or none. */
function textFormat(head: string, name: string): Format {
  const start = head.trimStart();
  if (/^<(?:[!?]|html|table)/i.test(start)) {
    if (/\.xls$/i.test(name)) return 'excel';
    throw new Refusal('it is a web page or XML, not a table; a failed download often leaves one');
  }
  if (start.includes('\0')) {
    const remedies = ['utf-16le', 'utf-16be'].map((encoding) => ({ settings: { encoding } }));
    throw new SettingNeeded('it holds NUL characters, so it is damaged, not text or in another encoding', remedies);
  }
  if (
    /^\{.*\}[ \t]*\n\s*\{|^\[.*\][ \t]*\n\s*\[/.test(start) ||
    (/\.(?:jsonl|ndjson)(?:\.gz)?$/i.test(name) && !start.startsWith('['))
  )
    return 'jsonl';
  return /^\{|^\[\s*[[{\]]/.test(start) || /\.json$/i.test(name) ? 'json' : 'csv';
}

async function readByFormat(input: Input, head: Buffer, name: string, settings: ReadSettings): Promise<Sheet[]> {
  let format = settings.format ?? SIGNATURES[head.toString('hex', 0, 4)];
  if (format === 'parquet') {
    const { parquetSheet } = await import('./parquet');
    return [parquetSheet(await readWhole(input, LIMITS.bytes, 'the file'))];
  }
  if (format !== 'excel') {
    const text = await openText(input, head, settings.encoding);
    format ??= textFormat(text.head, name);
    if (format === 'csv') return [delimitedSheet(text, settings.delimiter)];
    if (format === 'json') return (await import('./json')).jsonSheets(text);
    if (format === 'jsonl') return [(await import('./json')).jsonLinesSheet(text)];
  }
  const { excelSheets } = await import('./excel');
  const bytes = await readWhole(input, LIMITS.documentBytes, 'the workbook');
  return excelSheets(bytes, settings.percent === 'fraction', settings.sheet);
}

export async function openSheets(packed: Input, name: string, settings: ReadSettings): Promise<Sheet[]> {
  let input = packed;
  let head = await readHead(input);
  // Twice, because a server may compress a .gz file again.
  for (let layer = 0; layer < 2 && head.toString('hex', 0, 2) === GZIP; layer++) {
    input = gunzipped(input);
    head = await readHead(input);
  }
  if (head.length === 0) throw new Refusal('it is empty, so it holds no observations');
  const sheets = await readByFormat(input, head, name, settings);
  if (settings.sheet === undefined) return sheets;
  const wanted = sheets.filter((sheet) => sheet.name === settings.sheet);
  if (wanted.length > 0) return wanted;
  const names = sheets.flatMap((sheet) => sheet.name ?? []);
  throw new Refusal(
    `it has no sheet "${settings.sheet}" among [${names.join(', ')}].${didYouMean(settings.sheet, names)}`,
  );
}
