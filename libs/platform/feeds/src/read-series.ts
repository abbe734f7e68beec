import { basename } from 'node:path';
import { Refusal, type Frequency, type ReadSettings, type SourceSeries } from '@leadline/domain';
import { bytesInput, fileInput, readHead, type Input } from './formats/input';
import { openSheets } from './formats/open-sheets';
import type { Sheet } from './formats/sheet';
import { likelyEncodings, looksGarbled } from './formats/text';
import { LIMITS, refuseAbove } from './limits';
import { SettingNeeded, withAdvice } from './remedies';
import { combine } from './series/combine';
import { seriesOfTable, type TableSummary } from './series/table-series';
import { findTables } from './tables/find-tables';
import { Report, type LeftOutRow } from './tables/report';
import type { Table } from './tables/table';

export interface Reading {
  series: SourceSeries[];
  tables: TableSummary[];
  /** The first thousand of `leftOutCount`. */
  leftOut: LeftOutRow[];
  leftOutCount: number;
  /** Remarks on the columns and series that were left out. */
  notes: string[];
}

export interface ReadOptions extends ReadSettings {
  /** The frequencies of the stored series, for a file too short to show its own. */
  frequencies?: Record<string, Frequency>;
}

export function stemOf(name: string): string {
  return basename(name).replace(/(?:\.[a-z]\w{1,6})?(?:\.gz)?$/i, '');
}

/** Puts the place before the cause of any refusal. */
export async function within<Result>(place: string | undefined, work: () => Promise<Result> | Result): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal && place !== undefined) error.message = `${place}: ${error.message}`;
    throw error;
  }
}

function describeSheet({ name }: Sheet): string | undefined {
  return name === undefined ? undefined : `in ${JSON.stringify(name)}`;
}

function refuseEmpty(tables: Table[], report: Report, { dateColumn }: ReadSettings): never {
  const wanted = dateColumn === undefined ? 'dates' : `dates in a column ${JSON.stringify(dateColumn)}`;
  const sample = report.leftOut.slice(0, 2).map(({ text }) => JSON.stringify(text.slice(0, 80)));
  const cause =
    tables.length > 0
      ? []
      : [
          `No table of ${wanted} and numbers was found${sample.length > 0 ? ` in the rows that begin ${sample.join(', ')}` : ''}`,
        ];
  throw new Refusal(['it holds no observations', ...cause, ...[...report.notes].slice(0, 3)].join('. '));
}

async function readSheets(
  sheets: Sheet[],
  name: string,
  { frequencies = {}, ...settings }: ReadOptions,
): Promise<Reading> {
  const report = new Report();
  const all: Table[] = [];
  for (const sheet of sheets) await within(describeSheet(sheet), () => findTables(sheet, settings, report, all));
  const tables = settings.table === undefined ? all : all.slice(settings.table - 1, settings.table);
  if (tables.length === 0 && all.length > 0)
    throw new Refusal(`it has no table ${settings.table ?? 0}, only ${all.length}`);
  const fileStem = stemOf(name);
  const rename = (inferred: string): string =>
    settings.name?.replace(/\{(file|series)\}/g, (_, part) => (part === 'file' ? fileStem : inferred)) ?? inferred;
  const knownFrequency = (inferred: string): Frequency | undefined =>
    Object.hasOwn(frequencies, rename(inferred)) ? frequencies[rename(inferred)] : undefined;
  const readings = [];
  for (const [at, table] of tables.entries()) {
    readings.push(
      await within(describeSheet(table.sheet), () =>
        seriesOfTable(table, settings.table ?? at + 1, { settings, report, fileStem, knownFrequency }),
      ),
    );
  }
  const found = combine(
    readings.flatMap(({ series, summary }) => series.map((one) => ({ series: one, table: summary }))),
  );
  if (found.length === 0) refuseEmpty(tables, report, settings);
  refuseAbove(found.length, LIMITS.series, 'series');
  const series = found.map((one) => ({ ...one, name: rename(one.name) }));
  const garbled = series.find((one) => looksGarbled(one.name, settings.encoding));
  if (garbled) throw new Refusal(`the name ${JSON.stringify(garbled.name)} is garbled`);
  if (new Set(series.map((one) => one.name)).size < series.length) {
    throw new Refusal(
      `several series would be named "${series[0].name}". Put {series} in \`name\`, or choose one with \`valueColumns\``,
    );
  }
  const { leftOut, leftOutCount, notes } = report;
  return { series, tables: readings.map(({ summary }) => summary), leftOut, leftOutCount, notes: [...notes] };
}

export async function readInput(input: Input, name: string, options: ReadOptions): Promise<Reading> {
  const readWith = async (more: ReadSettings): Promise<Reading> => {
    const settings = { ...options, ...more };
    return readSheets(await openSheets(input, name, settings), name, settings);
  };
  try {
    return await readWith({});
  } catch (error) {
    if (error instanceof Refusal && looksGarbled(error.message, options.encoding)) {
      const encodings = await likelyEncodings(await readHead(input));
      const remedies = encodings.map((encoding) => ({ settings: { encoding } }));
      throw await withAdvice(
        new SettingNeeded(`${error.message}. The file is in another encoding`, remedies),
        readWith,
      );
    }
    throw error instanceof SettingNeeded ? await withAdvice(error, readWith) : error;
  }
}

export function readSeriesFile(path: string, options: ReadOptions = {}): Promise<Reading> {
  return within(path, async () => readInput(await fileInput(path), path, options));
}

export function readSeriesBytes(bytes: Uint8Array, name: string, options: ReadOptions = {}): Promise<Reading> {
  return within(name, () => readInput(bytesInput(bytes), name, options));
}
