import type { ReadSettings } from '@leadline/domain';
import { quoted, cellText, type Row } from '../cells/cell';
import { isPartOfYear, isSpelledDate, joinDate, readDate } from '../cells/dates';
import { isMissing, isNumber, isZeroPadded } from '../cells/numbers';
import * as words from '../cells/vocabulary';
import { unfoldingPlan } from './across';
import { findColumn, type Block, type Column, type Plan } from './plan';

type Kind = 'empty' | 'date' | 'number' | 'text';
type Role = 'value' | 'label' | { reason: string; holdsDates?: boolean };
type Roles = Omit<Plan, 'headerRows' | 'start' | 'width'>;

/** A table's first rows, with what each column seems to hold. */
interface TableSample {
  columns: Column[];
  kinds: Kind[];
  sample: Row[];
  date: Column;
  settings: ReadSettings;
  /** Whether some column is headed "value" or the like. */
  isLong: boolean;
}

/** A few numbers make a column one of numbers, so that text among them is refused and not passed over. */
export function classify(sample: Row[], index: number): Kind {
  const cells = sample.map((row) => row[index]).filter((cell) => !isMissing(cell));
  if (cells.length === 0) return 'empty';
  const numbers = cells.filter(isNumber).length;
  if (numbers < cells.length / 2 && cells.filter(isSpelledDate).length > cells.length / 2) return 'date';
  return numbers >= cells.length / 5 ? 'number' : 'text';
}

function countsRows({ sample }: TableSample, { index, name }: Column): boolean {
  if (!words.namesRowNumber(name) || (index > 0 && !/^_*(?:index_level|id$)/i.test(name))) return false;
  const numbers = sample.map((row) => Number(cellText(row[index]) || NaN));
  if (!numbers.every(Number.isInteger) || new Set(numbers).size < numbers.length) return false;
  return name === '' || numbers.every((number, at) => at === 0 || Math.abs(number - numbers[at - 1]) === 1);
}

/** Columns that finish a date whose own column holds only the year. */
function dateParts({ columns, date, sample }: TableSample): { used: Column[]; dateText?: Block['dateText'] } {
  if (readDate(sample[0][date.index])?.precision !== 'annual') return { used: [] };
  const named = (test: (name: string) => boolean): Column | undefined =>
    columns.find((column) => column !== date && test(column.name));
  const [month, quarter, week, day] = [
    words.namesMonth,
    words.namesQuarter,
    words.namesWeek,
    words.namesDayOfMonth,
  ].map(named);
  const part =
    (day && month) ??
    week ??
    month ??
    quarter ??
    columns.find(({ index }) => sample.every((row) => isPartOfYear(row[index])));
  if (!part) return { used: [] };
  const unit = part === quarter ? 'Q' : part === week ? 'W' : words.namesAnyPeriod(part.name) ? ':' : 'M';
  const dayIndex = unit !== 'Q' && unit !== 'W' && day ? day.index : -1;
  return {
    used: [month, quarter, week, day, part].filter((column) => column !== undefined),
    dateText: (row) => joinDate(cellText(row[date.index]), cellText(row[part.index]), unit, cellText(row[dayIndex])),
  };
}

/** A year on each row, and a month or quarter over each column. */
function yearGrid({ columns, kinds, date, sample }: TableSample): Roles | undefined {
  const parts = columns.filter(({ name }) => isPartOfYear(name));
  if (parts.length < 2 || readDate(sample[0][date.index])?.precision !== 'annual') return undefined;
  const labels = columns.filter(({ index }) => kinds[index] === 'text' && index < parts[0].index);
  const others = columns.filter(
    (column) => column !== date && column.name !== '' && ![...parts, ...labels].includes(column),
  );
  return {
    ...unfoldingPlan(
      labels,
      parts.map(({ index }) => index),
      (row, index) => joinDate(cellText(row[date.index]), columns[index].name, 'M'),
    ),
    ignored: others.map((column) => ({ column, reason: 'is no month or quarter' })),
  };
}

/** The dates of further tables that stand beside the first. */
function neighbourDates({ columns, kinds, date, sample, settings }: TableSample): Column[] {
  if (settings.dateColumn !== undefined) return [];
  return columns.filter(({ index, name }) => {
    if (index <= date.index + 1 || kinds[index + 1] === 'date') return false;
    const repeats = name !== '' && name === date.name;
    const dated = kinds[index] === 'date' || (repeats && sample.some((row) => readDate(row[index], true)));
    const setApart = kinds[index - 1] === 'empty' && columns[index - 1].name === '';
    const announced = repeats || setApart || name === '' || (words.namesDate(name) && !words.namesAttribute(name));
    const between = dated && kinds.indexOf('number', date.index) < index && kinds.includes('number', index);
    return announced && between && !words.namesRelease(name) && !words.namesReleaseEnd(name);
  });
}

/** Whether a column of digits holds codes, which tell apart the rows of one date or stand beside a name. */
function holdsCodes({ columns, kinds, sample, date }: TableSample, { index, name }: Column): boolean {
  const distinct = (...indexes: number[]): number =>
    new Set(sample.map((row) => indexes.map((at) => cellText(row[at])).join('\t'))).size;
  const isPadded = (at: number): boolean => sample.some((row) => isZeroPadded(row[at]));
  const isNamed = words.namesSeriesId(name) || words.namesSeriesPart(name);
  if (!isNamed && !isPadded(index)) return false;
  if (!kinds.some((kind, at) => kind === 'number' && at !== index && !isPadded(at))) return false;
  const datesRepeat = distinct(date.index) < sample.length;
  if (isPadded(index))
    return isNamed || (distinct(index) <= sample.length / 2 && (datesRepeat || distinct(index) === 1));
  // A spreadsheet strips the zeros, and then only the matching column of names gives the codes away.
  if (!datesRepeat || !sample.every((row) => /^\d+\D?$/.test(cellText(row[index])))) return false;
  const codes = distinct(index);
  return (
    codes < sample.length &&
    columns.some(({ index: at }) => kinds[at] === 'text' && distinct(at) === codes && distinct(at, index) === codes)
  );
}

/** Headers such as "Fund" or "10Y note" may stand over a series, so numbers need more than a header to be anything else. */
function chooseNumericRole(survey: TableSample, column: Column, hasHeader: boolean): Role {
  const { sample, date, isLong } = survey;
  const { index, name } = column;
  const isWhole = sample.every((row) => /^\d*$/.test(cellText(row[index])));
  const isLast = !survey.kinds.includes('number', index + 1) && index > date.index;
  if (countsRows(survey, column)) return { reason: 'numbers the rows' };
  if (isLong && words.namesAttribute(name)) return { reason: 'describes the values' };
  if (words.namesDate(name) && isWhole) return { reason: 'repeats the date' };
  const isCode = isLong || (isWhole && (index < date.index || (!isLast && /(?:id|code|key)$/i.test(name))));
  if (isCode && (words.namesSeriesId(name) || words.namesSeriesPart(name))) return 'label';
  if (holdsCodes(survey, column)) return 'label';
  return name === '' && hasHeader ? { reason: `has no header over ${quoted(sample[0][index])}` } : 'value';
}

function chooseRole(survey: TableSample, column: Column, hasHeader: boolean): Role | undefined {
  const { index, name } = column;
  const kind = survey.kinds[index] ?? 'empty';
  if (kind === 'number') return chooseNumericRole(survey, column, hasHeader);
  if (kind === 'empty' && name === '') return undefined;

  if (words.namesAttribute(name) && (kind !== 'empty' || survey.isLong)) return { reason: 'describes the values' };
  if (kind === 'empty') return 'value';
  const names = words.namesSeriesId(name) || words.namesSeriesPart(name);
  if (kind === 'date' && !names && !words.namesContract(name)) return { reason: 'holds other dates', holdsDates: true };
  // Numbers that cannot be read, such as "12 kt", are to be refused and not passed over as text.
  const isQuantity = (row: Row): boolean => /^\W{0,3}\d[\d.,]*(?: \S+|\p{Ll}*)$/u.test(cellText(row[index]));
  return !names && index > survey.date.index && survey.sample.filter(isQuantity).length > survey.sample.length / 2
    ? 'value'
    : 'label';
}

function planBlock(survey: TableSample, date: Column, members: Column[], ignored: Plan['ignored']): Block {
  const { settings, sample, kinds } = survey;
  const stated = (references?: string[]): Column[] | undefined =>
    references?.map((reference) => findColumn(survey.columns, reference)).filter((column) => members.includes(column));
  const dated = (test: (name: string) => boolean): Column | undefined =>
    members.find(
      ({ name, index }) => index !== date.index && test(name) && sample.some((row) => readDate(row[index], true)),
    );
  const release =
    stated(settings.releaseColumn === undefined ? undefined : [settings.releaseColumn])?.at(0) ??
    dated(words.namesRelease);
  const releaseEnd = dated(words.namesReleaseEnd);
  const [values, labels] = [stated(settings.valueColumns), stated(settings.nameColumns)];
  const block: Block = { date, values: values ?? [], labels: labels ?? [] };
  if (settings.vintages !== 'none' && release) Object.assign(block, { release, releaseEnd });
  const taken = new Set([date, release, releaseEnd, ...block.values, ...block.labels]);
  const hasHeader = members.some(({ name, index }) => name !== '' && kinds[index] === 'number');
  for (const column of members.filter((member) => !taken.has(member))) {
    const role = chooseRole(survey, column, hasHeader);
    const writtenOnce = column.name === '' && sample.slice(1).every((row) => cellText(row[column.index]) === '');
    if (role === 'label' && writtenOnce && column.index < date.index) block.subject = cellText(sample[0][column.index]);
    else if (role === 'label' && !labels) block.labels.push(column);
    else if (role === 'value' && !values) block.values.push(column);
    else if (role)
      ignored.push({ column, ...(typeof role === 'string' ? { reason: 'is not among those asked for' } : role) });
  }
  // Terminals write the instrument over its dates, and a field or nothing over its values.
  const vague = block.values.every(
    ({ name }) => name === '' || words.namesQuoteField(name) || words.namesPlainValue(name),
  );
  if (vague && survey.date !== date && date.name !== '' && !words.namesDate(date.name)) block.subject = date.name;
  return block;
}

/** SDMX-CSV fixes the order: the flow, the dimensions that make the key, the period, the value, then attributes. */
function sdmxBlock({ columns, date, settings }: TableSample): Block | undefined {
  const value = columns.find(({ name }) => /^OBS_VALUE\b/.test(name));
  if (!value || !/^TIME_PERIOD\b/.test(date.name) || settings.nameColumns || settings.valueColumns) return undefined;
  const dimensions = columns
    .slice(0, date.index)
    .filter(({ name }) => !/^(?:DATAFLOW|STRUCTURE.*|ACTION|LAST UPDATE)$/.test(name));
  const key = dimensions.filter(({ name }) => name === 'KEY');
  return {
    date,
    values: [{ ...value, name: 'OBS_VALUE' }],
    labels: key.length > 0 ? key : dimensions,
    dottedKey: true,
  };
}

function planBlocks(survey: TableSample, ignored: Plan['ignored']): Block[] {
  const { columns, kinds, date } = survey;
  const { used, dateText } = dateParts(survey);
  const dates = [date, ...neighbourDates(survey)];
  // A block starts at its dates, or at the labels just before them.
  const starts = dates.map(({ index }, at) =>
    at === 0 ? 0 : kinds.slice(0, index).findLastIndex((kind) => kind !== 'text') + 1,
  );
  const blocks = dates.map((own, at) => {
    const members = columns.slice(starts[at], starts.at(at + 1)).filter((column) => !used.includes(column));
    return { ...planBlock(survey, own, members, ignored), dateText: at === 0 ? dateText : undefined };
  });
  if (blocks.length > 1 && blocks[1].subject === dates[1].name) blocks[0].subject ??= date.name;
  return blocks;
}

/** Decides what each column is for. */
export function assignRoles(survey: TableSample): Roles {
  const grid = yearGrid(survey);
  if (grid) return grid;
  const ignored: Plan['ignored'] = [];
  const sdmx = sdmxBlock(survey);
  const blocks = sdmx ? [sdmx] : planBlocks(survey, ignored);
  return {
    layout: 'down',
    blocks,
    ignored,
    valueIndexes: blocks.flatMap(({ values }) => values.map(({ index }) => index)),
  };
}
