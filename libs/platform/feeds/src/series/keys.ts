import { Refusal, type ReadSettings } from '@leadline/domain';
import { isZeroPadded } from '../cells/numbers';
import { namesPlainValue, namesSeriesId, namesSeriesPart, namesAttribute } from '../cells/vocabulary';
import { LIMITS, refuseAbove } from '../limits';
import type { BlockStore } from '../tables/block-store';
import type { TextColumn } from '../tables/columns';
import { describeColumn } from '../tables/plan';

/** Which series each row of a long table belongs to. */
export interface Keys {
  columns: TextColumn[];
  /** Each row's key. It is absent when all rows have the first key. */
  ids?: Int32Array;
  /** For each key, its text in each column. */
  parts: string[][];
}

function refine(keys: Keys, column: TextColumn): Keys {
  const columns = [...keys.columns, column];
  const own = column.ids.view();
  if (column.texts.length === 1)
    return { ...keys, columns, parts: keys.parts.map((parts) => [...parts, column.texts[0]]) };
  const before = keys.ids;
  if (!before) return { columns, ids: own, parts: column.texts.map((text) => [...keys.parts[0], text]) };
  const parts: string[][] = [];
  const known = new Map<number, number>();
  const ids = own.map((id, at) => {
    const pair = before[at] * column.texts.length + id;
    let key = known.get(pair);
    if (key === undefined) {
      known.set(pair, (key = parts.push([...keys.parts[before[at]], column.texts[id]]) - 1));
      refuseAbove(parts.length, LIMITS.distinctTexts, 'combinations of labels');
    }
    return key;
  });
  return { columns, ids, parts };
}

/** The number of rows whose key, date and release an earlier row has. */
function countRepeats(store: BlockStore, { ids }: Keys): number {
  const [dateCount, releaseCount] = [store.dates.texts.length, store.releases?.texts.length ?? 1];
  if (dateCount === store.length) return 0;
  const [dates, releases] = [store.dates.ids.view(), store.releases?.ids.view()];
  const rows = new Float64Array(dates.length);
  for (let at = 0; at < rows.length; at++)
    rows[at] = ((ids?.[at] ?? 0) * dateCount + dates[at]) * releaseCount + (releases?.[at] ?? 0);
  return rows.sort().reduce((count, row, at) => count + Number(at > 0 && row === rows[at - 1]), 0);
}

/** "Country Name" and "Country Code" are about the same thing. A bare "name" or "id" is about the whole series. */
function findSubject(header: string): string {
  return header.toLowerCase().replace(/[\W_]?(?:name|id|code|label)$/, '');
}

/** A code such as 008 makes a poor name where a column beside it, about the same thing, spells it out. */
function spelledOut(code: TextColumn, labels: TextColumn[]): TextColumn {
  if (!code.texts.every((text) => /^\d/.test(text))) return code;
  const subject = findSubject(code.column.name);
  const words = labels.find(
    ({ column, texts }) =>
      column !== code.column &&
      findSubject(column.name) === subject &&
      texts.length >= code.texts.length &&
      !texts.includes('') &&
      (/label$/i.test(column.name) || code.texts.some(isZeroPadded)),
  );
  return words ?? code;
}

function inferKeys(store: BlockStore, none: Keys, across: boolean): Keys {
  const labels = store.labels.filter(({ column, texts }) => texts.some(Boolean) && !namesAttribute(column.name));
  const varies = ({ texts }: TextColumn): boolean => texts.length > 1;
  const ids = labels.filter(({ column }) => namesSeriesId(column.name));
  const named = labels.filter(({ column }) => namesSeriesPart(column.name));
  const parts = [...new Set(named.map((column) => spelledOut(column, labels)))];
  const [value] = store.block.values;
  const needsName = store.values.length === 1 && (value.name === '' || namesPlainValue(value.name));
  const unheaded = labels.filter(({ column }) => needsName && column.index < value.index);
  // The choice goes by headers as far as it can, so that a file with one series names it as a file with many does.
  const first = [
    ...ids,
    ...parts.filter(({ column, texts }) => findSubject(column.name) === '' && !texts.includes('')),
    ...parts,
    ...unheaded.filter(varies),
    ...unheaded,
  ].shift();
  let keys = first ? refine(none, first) : none;
  for (const column of ids.length > 0 ? [] : parts.filter((part) => part !== first && !part.texts.includes(''))) {
    const finer = refine(keys, column);
    const subjects = keys.columns.map((key) => findSubject(key.column.name));
    const isNew = !subjects.includes('') && !subjects.includes(findSubject(column.column.name));
    if (isNew || finer.parts.length > keys.parts.length) keys = finer;
  }
  const rest = labels.filter((column) => !keys.columns.includes(column) && varies(column));
  const usable = rest.filter(
    ({ texts }) =>
      across || (!texts.includes('') && (texts.length <= store.length / 2 || store.dates.texts.length === 1)),
  );
  let repeats = usable.length > 0 ? countRepeats(store, keys) : 0;
  for (const column of usable) {
    if (repeats === 0) break;
    const finer = refine(keys, column);
    const left = countRepeats(store, finer);
    // A label that parts only a few repeats is a remark on duplicates, not a name.
    if (repeats - left > (across ? 0 : store.length / 4)) [keys, repeats] = [finer, left];
  }
  return keys;
}

export function chooseKeys(store: BlockStore, settings: ReadSettings, across: boolean): Keys {
  const none: Keys = { columns: [], parts: [[]] };
  const stated = settings.nameColumns !== undefined || store.block.dottedKey;
  const keys = stated ? store.labels.reduce(refine, none) : inferKeys(store, none, across);
  refuseAbove(keys.parts.length * store.values.length, LIMITS.series, 'series');
  const nameless = keys.parts.findIndex((parts) => parts.length > 0 && !parts.some(Boolean));
  if (nameless >= 0 && keys.ids) {
    const row = store.rowNumberAt(keys.ids.indexOf(nameless));
    throw new Refusal(`row ${row}, ${describeColumn(keys.columns[0].column)}: the series has no name`);
  }
  return keys;
}
