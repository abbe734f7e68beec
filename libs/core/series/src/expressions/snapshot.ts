import type { Day } from '@leadline/domain';
import { align } from '../align';
import { asOf } from '../as-of';
import { makeColumn, cropTo, EMPTY_COLUMN, type Column } from '../column';
import { followInstrument, type Instrument, type InstrumentCloses } from '../ffa';
import type { Histories } from '../history';
import type { CrossFunction } from './functions';
import type { Expression } from './parse';

/** In an expression, the price of each of the strategy's assets in turn. */
export const ASSET = 'asset';

export interface Definitions {
  /** Each may read those before it. */
  features: ReadonlyMap<string, Expression>;
  instruments?: ReadonlyMap<string, Instrument>;
  assets: readonly string[];
  /** Gives the column of every name, where those are made elsewhere and not read from observations. */
  given?(name: string, asset: string | undefined): Column;
}

type Value = Column | number;

/** Evaluates expressions on what was known on one date, each part once. */
export class Snapshot {
  private readonly seriesByName = new Map<string, Column>();
  private readonly closesByName = new Map<string, InstrumentCloses>();
  private readonly results = new Map<string | undefined, Map<Expression, Value>>();
  private readonly crossResults = new Map<Expression, Column[]>();

  constructor(
    private readonly histories: Histories,
    private readonly definitions: Definitions,
    readonly date: Day,
  ) {}

  /** Empty for a series that has no data. An instrument gives its price with the rolls taken out. */
  series(name: string): Column {
    const closes = this.instrument(name);
    if (closes) return closes.adjusted;
    const history = this.histories.get(name);
    const column = this.seriesByName.get(name) ?? (history ? asOf(history, this.date) : EMPTY_COLUMN);
    this.seriesByName.set(name, column);
    return column;
  }

  /** Nothing if the name is not an instrument's. */
  instrument(name: string): InstrumentCloses | undefined {
    const instrument = this.definitions.instruments?.get(name);
    if (!instrument) return undefined;
    const closes =
      this.closesByName.get(name) ??
      followInstrument(instrument, (input) => this.column({ kind: 'name', name: input }));
    this.closesByName.set(name, closes);
    return closes;
  }

  column(expression: Expression, asset?: string): Column {
    const value = this.value(expression, asset);
    return typeof value === 'number' ? EMPTY_COLUMN : value;
  }

  private value(expression: Expression, asset: string | undefined): Value {
    const results = this.results.get(asset) ?? new Map<Expression, Value>();
    this.results.set(asset, results);
    const value = results.get(expression) ?? this.compute(expression, asset);
    results.set(expression, value);
    return value;
  }

  private compute(expression: Expression, asset: string | undefined): Value {
    if (expression.kind === 'number') return expression.value;
    if (expression.kind === 'name') {
      if (this.definitions.given) return this.definitions.given(expression.name, asset);
      const feature = this.definitions.features.get(expression.name);
      if (feature) return this.value(feature, asset);
      return this.series(expression.name === ASSET && asset !== undefined ? asset : expression.name);
    }
    if (expression.kind === 'cross') {
      const { assets } = this.definitions;
      const operands = assets.map((each) => this.column(expression.operand, each));
      const results = this.crossResults.get(expression) ?? across(operands, expression.apply);
      this.crossResults.set(expression, results);
      return results[assets.indexOf(asset ?? '')] ?? results[assets.length];
    }
    const { signature, operands, count } = expression;
    if (signature.takes === 'column') return cropTo(signature.apply(this.column(operands[0], asset), count), this.date);
    return combine(
      operands.map((operand) => this.value(operand, asset)),
      signature.rows,
      signature.apply,
    );
  }
}

/** A column for each asset, and a last one for when no asset is named. */
function across(operands: Column[], apply: CrossFunction): Column[] {
  const table = align([...operands, EMPTY_COLUMN], 'any');
  const results = table.columns.map(() => new Float64Array(table.periods.length));
  for (let row = 0; row < table.periods.length; row++)
    apply(table.columns.map((column) => column[row])).forEach((value, asset) => (results[asset][row] = value));
  return results.map((values) => makeColumn(table, table.periods, values, table.known));
}

/** One column among numbers needs no aligning. */
function mapCells(column: Column, cells: number[], slot: number, apply: (cells: number[]) => number): Column {
  const values = new Float64Array(column.values.length);
  for (let cell = 0; cell < values.length; cell++) {
    cells[slot] = column.values[cell];
    values[cell] = apply(cells);
  }
  return makeColumn(column, column.periods, values, column.known);
}

function combine(operands: Value[], rows: 'complete' | 'any', apply: (cells: number[]) => number): Value {
  const cells = operands.map((operand) => (typeof operand === 'number' ? operand : NaN));
  const slots = [...operands.keys()].filter((slot) => typeof operands[slot] !== 'number');
  if (slots.length === 0) return apply(cells);

  const columns = operands.filter((operand) => typeof operand !== 'number');
  if (columns.length === 1) return mapCells(columns[0], cells, slots[0], apply);

  const table = align(columns, rows);
  const values = new Float64Array(table.periods.length);
  for (let row = 0; row < values.length; row++) {
    let complete = true;
    for (let at = 0; at < slots.length; at++) {
      cells[slots[at]] = table.columns[at][row];
      complete &&= !Number.isNaN(cells[slots[at]]);
    }
    values[row] = complete || rows === 'any' ? apply(cells) : NaN;
  }
  return makeColumn(table, table.periods, values, table.known);
}
