import { firstDayOf, lastDayOf, type Day } from '@leadline/domain';
import { namesIn, Snapshot, valueOn, type Column, type Expression } from '@leadline/series';
import { columnKey } from '../feature-view';
import type { PointInTimeData } from '../point-in-time-data';
import { decisionColumn } from './output-columns';

/** An expression's newest value on each decision date, as it was known then. NaN where it had none that was fresh. */
export interface Sample {
  values: Float64Array;
  /** The first day of each value's period. */
  periods: Float32Array;
  lag: number;
}

export interface Term {
  expression: Expression;
  asset?: string;
}

function emptySample(length: number): Sample {
  return { values: new Float64Array(length).fill(NaN), periods: new Float32Array(length).fill(NaN), lag: 0 };
}

/** The same as `valueOn` for each date, in one pass. */
function sampleColumn(column: Column, dates: Day[], into: Sample, offset: number): void {
  const { periods, values, known, frequency, shelfLife } = column;
  into.lag = column.lag;
  const isDaily = frequency === 'daily';
  const { values: sampled, periods: sampledPeriods } = into;
  let cell = known.length;
  let first = NaN;
  let expires = NaN;
  for (let at = dates.length - 1; at >= 0; at--) {
    if (cell === known.length || known[cell] > dates[at]) {
      do cell--;
      while (cell >= 0 && known[cell] > dates[at]);
      if (cell < 0) return;
      first = isDaily ? periods[cell] : firstDayOf(periods[cell], frequency);
      expires = (isDaily ? first : lastDayOf(periods[cell], frequency)) + shelfLife;
    }
    if (dates[at] > expires) continue;
    sampled[offset + at] = values[cell];
    sampledPeriods[offset + at] = first;
  }
}

/** Samples terms that read no model. */
export function sampleTerms(data: PointInTimeData, dates: Day[], terms: Term[]): Sample[] {
  const samples = terms.map(() => emptySample(dates.length));
  // Terms are read asset by asset where they can be, so that one asset's revision does not recompute all the others.
  const apart = !terms.some(({ expression }) => data.compiled.readsAcrossAssets(expression));
  const groups = new Map<string | undefined, number[]>();
  terms.forEach(({ asset }, at) => {
    const key = apart ? asset : undefined;
    groups.set(key, [...(groups.get(key) ?? []), at]);
  });
  for (const group of groups.values()) {
    let end = dates.length;
    data.onEachVintage(
      dates,
      (snapshot) => group.map((at) => snapshot.column(terms[at].expression, terms[at].asset)),
      (columns, served) => {
        end -= served.length;
        columns.forEach((column, at) => sampleColumn(column, served, samples[group[at]], end));
        return [];
      },
    );
  }
  return samples;
}

/** Replaces each largest part that reads data and no model by a name, under which it is added to `parts`. */
function extractDataParts(
  expression: Expression,
  isOutput: (name: string) => boolean,
  parts: Map<string, Expression>,
): Expression {
  const names = namesIn(expression);
  if (names.length > 0 && !names.some(isOutput)) {
    const name = `#${parts.size}`;
    parts.set(name, expression);
    return { kind: 'name', name };
  }
  const extract = (operand: Expression): Expression => extractDataParts(operand, isOutput, parts);
  if (expression.kind === 'call') return { ...expression, operands: expression.operands.map(extract) };
  return expression.kind === 'cross' ? { ...expression, operand: extract(expression.operand) } : expression;
}

/**
 * Evaluates an expression that reads models, for each of the assets. A model speaks once for each decision, so every
 * part that reads data alone first becomes its newest value on each decision date. Windows then count decisions.
 * `outputs` has the models' values by `columnKey`, and then by date.
 */
export function evaluateWithOutputs(
  data: PointInTimeData,
  dates: Day[],
  { expression, assets }: { expression: Expression; assets: (string | undefined)[] },
  outputs: ReadonlyMap<string, Float64Array>,
): Float64Array[] {
  const { compiled } = data;
  const parts = new Map<string, Expression>();
  const rest = extractDataParts(expression, (name) => compiled.isOutput(name), parts);
  const reached = compiled.readsAcrossAssets(rest) ? compiled.assets : assets;
  const terms = [...parts].flatMap(([name, part]) =>
    (compiled.variesByAsset(part) ? reached : [undefined]).map((asset) => ({ name, expression: part, asset })),
  );
  const sampled = sampleTerms(data, dates, terms).map(
    ({ values }, at) => [columnKey(terms[at].name, terms[at].asset), values] as const,
  );
  const table = new Map([...outputs, ...sampled]);

  const given = (name: string, asset?: string): Column => {
    const values = table.get(columnKey(name, asset)) ?? table.get(name) ?? emptySample(dates.length).values;
    return decisionColumn(dates, values, 'daily', 0);
  };
  const snapshot = new Snapshot(
    new Map(),
    { features: new Map(), assets: compiled.assets, given },
    dates[dates.length - 1],
  );
  return assets.map((asset) => {
    const column = snapshot.column(rest, asset);
    return Float64Array.from(dates, (date) => valueOn(column, date));
  });
}
