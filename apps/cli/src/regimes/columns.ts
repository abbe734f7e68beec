import { didYouMean, Refusal, type SourceSeries } from '@leadline/domain';
import type { Panel } from '@leadline/series';

export function chooseColumns(all: SourceSeries[], wanted?: string[]): SourceSeries[] {
  const names = all.map(({ name }) => name);
  const chosen = (wanted ?? names).map((name) => {
    const found = all.find((series) => series.name === name);
    if (found) return found;
    throw new Refusal(
      `it has no column "${name}".${didYouMean(name, names) || ` It has ${names.slice(0, 20).join(', ')}.`}`,
    );
  });
  const other = chosen.find(({ frequency }) => frequency !== chosen[0].frequency);
  if (!other) return chosen;
  const [first, second] = [chosen[0], other].map(({ name, frequency }) => `"${name}" is ${frequency}`);
  throw new Refusal(`${first} but ${second}. Choose columns of one frequency with --columns.`);
}

/** Numbers the distinct values from 0, lowest first. */
export function toCodes(panel: Panel): { data: Panel; symbols: number[] } {
  const fraction = panel.values.findIndex((value) => value % 1 !== 0 && !Number.isNaN(value));
  if (fraction >= 0) {
    const name = panel.names[fraction % panel.columns];
    throw new Refusal(`"${name}" holds ${panel.values[fraction]}, but categories must be whole numbers. Bin it first.`);
  }
  const symbols = [...new Set(panel.values)].filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
  const codes = new Map(symbols.map((symbol, code) => [symbol, code]));
  return { data: { ...panel, values: panel.values.map((value) => codes.get(value) ?? NaN) }, symbols };
}
