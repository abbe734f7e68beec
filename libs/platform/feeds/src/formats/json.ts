import { errorMessage, Refusal } from '@leadline/domain';
import JSON5 from 'json5';
import { cellFromValue, cellText, type Row } from '../cells/cell';
import { readDate } from '../cells/dates';
import { namesSeriesId, namesSeriesPart } from '../cells/vocabulary';
import { LIMITS, refuseAbove, refuseBytesAbove } from '../limits';
import { isObject, RecordLayout, recordRows, type JsonObject } from './records';
import type { Sheet } from './sheet';
import type { Text } from './text';

const HEADER_KEYS = ['columns', 'column_names', 'fields', 'header', 'headers'];
/** Keys that wrap a list without saying what it is. */
const WRAPPER =
  /^(?:|\d+|data|dataset|values?|results?|rows|records|items|observations|obs|series|history|prices|response|time series.*)$/i;

const isScalar = (value: unknown): boolean => typeof value !== 'object' || value === null;
const isList = (value: unknown): value is unknown[] => Array.isArray(value);
const isFlatList = (value: unknown): value is unknown[] => isList(value) && value.every(isScalar);

function parseJson(text: string, place: string): unknown {
  const invalid = (error: unknown): Refusal =>
    new Refusal(
      `${place} is not valid JSON (${errorMessage(error)
        .replace(/^JSON5: /, '')
        .replace(/\s+/g, ' ')})`,
    );
  try {
    return JSON.parse(text);
  } catch (error) {
    if (text.length > LIMITS.rowBytes) throw invalid(error);
  }
  // Python writes NaN, and people leave comments and trailing commas. This parser is slower, but takes those.
  try {
    return JSON5.parse(text);
  } catch (error) {
    throw invalid(error);
  }
}

function keyedByDate(value: unknown): boolean {
  const keys = isObject(value) ? Object.keys(value) : [];
  return keys.length > 0 && keys.filter((key) => readDate(key, true)).length > keys.length / 2;
}

function holdsDate(value: unknown): boolean {
  return (
    !isScalar(value) &&
    Object.values(value as JsonObject).some((field) => isScalar(field) && readDate(cellFromValue(field)))
  );
}

/** A record may hold small objects and lists, but one that holds a table of its own is a container. */
function isRecord(value: unknown): value is JsonObject {
  if (!isObject(value) || keyedByDate(value)) return false;
  const lists = Object.values(value).filter(isList);
  const holdsTable = lists.some((list) => list.length > (holdsDate(value) ? 10 : 0) || holdsDate(list[0]));
  return !holdsTable && !Object.values(value).some(keyedByDate);
}

/** `{columns, data}`, with the `index` that pandas adds. */
function headedRows(node: JsonObject): Row[] | undefined {
  const header = HEADER_KEYS.map((key) => node[key]).find(isList);
  const rows = Object.values(node).find((value) => isList(value) && value.length > 0 && value.every(isFlatList));
  if (!header || !rows) return undefined;
  const names = header.map((column) => cellFromValue(isObject(column) ? column.name : column));
  const index = isFlatList(node.index) ? node.index : [];
  const dated = readDate(cellFromValue(index.at(-1)), true) !== undefined && index.at(-1) !== index.length - 1;
  const body = (rows as unknown[][]).map((row, at) => (dated ? [index[at], ...row] : row).map(cellFromValue));
  return [dated ? ['date', ...names] : names, ...body];
}

/** `{date: [...], price: [...]}`, or with `{0: ..., 1: ...}` for each list, as pandas writes. */
function columnRows(node: JsonObject): Row[] | undefined {
  const columns = Object.entries(node).flatMap(([name, value]) => {
    const list = isObject(value) && Object.hasOwn(value, '0') && !keyedByDate(value) ? Object.values(value) : value;
    return isFlatList(list) && list.length > 0 ? [{ name, list }] : [];
  });
  const dates = columns.find(({ list }) => readDate(cellFromValue(list.at(-1)), true));
  if (columns.length < 2 || !dates) return undefined;
  const uneven = columns.find(({ list }) => list.length !== dates.list.length);
  if (uneven) throw new Refusal(`the lists "${dates.name}" and "${uneven.name}" differ in length`);
  return [
    columns.map(({ name }) => name),
    ...dates.list.map((_, at) => columns.map(({ list }) => cellFromValue(list[at]))),
  ];
}

function tableRows(node: unknown): Row[] | undefined {
  if (isObject(node) && keyedByDate(node)) {
    return recordRows(
      Object.entries(node).map(([date, value]) => (isObject(value) ? { date, ...value } : { date, value })),
    );
  }
  if (isObject(node)) return headedRows(node) ?? columnRows(node);
  const items = isList(node) ? node.filter((item) => item !== null) : [];
  if (items.length === 0) return undefined;
  if (items.every(isFlatList)) {
    const rows = items.map((row) => row.map(cellFromValue));
    const timed = rows[0].length === 2 && typeof rows[0][0] === 'number' && readDate(rows[0][0], true);
    return timed ? [['date', 'value'], ...rows] : rows;
  }
  if (!isRecord(items[0])) return undefined;
  const stray = items.findIndex((item) => !isObject(item));
  if (stray < 0) return recordRows(items as JsonObject[]);
  if (isList(items[stray])) return undefined;
  throw new Refusal(`item ${stray + 1} of a list of records is not a record`);
}

function findSubject(node: JsonObject): string | undefined {
  const keys = Object.keys(node).filter((key) => typeof node[key] === 'string');
  const key = keys.find(namesSeriesId) ?? keys.find(namesSeriesPart);
  return key === undefined ? undefined : cellText(cellFromValue(node[key]));
}

function* sheetsIn(node: unknown, path: string[], inherited: string | undefined): Generator<Sheet> {
  refuseAbove(path.length, LIMITS.nesting, 'levels of nesting');
  if (isScalar(node) || isFlatList(node)) return;
  const subject = (isObject(node) ? findSubject(node) : undefined) ?? inherited;
  const rows = tableRows(node);
  if (rows) {
    const [key = ''] = path.slice(-1);
    const named = WRAPPER.test(key) ? subject : [subject, key].filter(Boolean).join(' ');
    yield {
      name: path.join('.') || undefined,
      subject: named,
      headerAdded: true,
      description: 'JSON',
      batches: [rows],
    };
    return;
  }
  for (const [key, child] of Object.entries(node as JsonObject)) yield* sheetsIn(child, [...path, key], subject);
}

export async function jsonSheets(text: Text): Promise<Sheet[]> {
  let whole = '';
  for await (const chunk of text.chunks()) {
    refuseBytesAbove((whole += chunk).length, LIMITS.documentBytes, 'the JSON document');
  }
  const document = parseJson(whole, 'it');
  const sheets: Sheet[] = [];
  for (const sheet of sheetsIn(document, [], undefined)) refuseAbove(sheets.push(sheet), LIMITS.tables, 'tables');
  return sheets.length === 0 && isObject(document)
    ? [{ description: 'JSON', batches: [recordRows([document])] }]
    : sheets;
}

async function* lineBatches(text: Text, layout: RecordLayout): AsyncGenerator<Row[]> {
  let rest = '';
  let lineNumber = 0;
  const toRow = (line: string): Row => {
    lineNumber++;
    if (line.trim() === '') return [];
    const value = parseJson(line, `line ${lineNumber}`);
    if (isObject(value)) return layout.toRow(value);
    if (isFlatList(value)) return value.map(cellFromValue);
    throw new Refusal(`line ${lineNumber} is not a record`);
  };
  for await (const chunk of text.chunks()) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    yield lines.map(toRow);
    refuseBytesAbove(rest.length, LIMITS.rowBytes, `line ${lineNumber + 1}`);
  }
  yield [toRow(rest)];
}

export function jsonLinesSheet(text: Text): Sheet {
  async function* batches(): AsyncGenerator<Row[]> {
    const layout = new RecordLayout();
    // The last line may bring a new key, so the header takes a pass of its own.
    let cells = 0;
    for await (const rows of lineBatches(text, layout)) {
      refuseAbove((cells += rows.length * layout.header.length), LIMITS.cells, 'cells');
    }
    yield [layout.header];
    yield* lineBatches(text, layout);
  }
  return { description: 'JSON Lines', headerAdded: true, batches: batches() };
}
