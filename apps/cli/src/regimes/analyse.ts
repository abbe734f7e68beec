import { firstDayOf, formatDay, periodIndex, type SourceSeries } from '@leadline/domain';
import {
  compareStateCounts,
  describeStates,
  filter,
  fitHmm,
  forecast,
  smooth,
  viterbi,
  type Candidate,
  type HmmFit,
  type StateDescription,
} from '@leadline/hmm';
import { toPanel, type Panel } from '@leadline/series';
import type { RegimesOptions } from './options';
import { chooseColumns, toCodes } from './columns';

export interface Summary extends HmmFit {
  columns: string[];
  /** The file's values, in the order of `symbolProbabilities`. */
  symbols?: number[];
  states: (StateDescription & { name: string })[];
  transitions: number[][];
  /** Daily rows have no `period`, since holidays are not known. */
  forecast: { steps: number; period?: string; probabilities: number[] }[];
  comparison?: Candidate[];
}

export interface Row {
  period: string;
  filtered: number[];
  smoothed: number[];
  viterbi: number;
}

export interface Analysis {
  summary: Summary;
  rowCount: number;
  /** Made on demand, since there may be millions. */
  rows(from: number, to: number): Row[];
  path: Int32Array;
}

const STATE_NAMES: Partial<Record<number, string[]>> = { 2: ['low', 'high'], 3: ['low', 'middle', 'high'] };

export function analyse(series: SourceSeries[], options: RegimesOptions): Analysis {
  const { columns, compare, factor, drift } = options;
  const panel = toPanel(chooseColumns(series, columns));
  const { data, symbols } = options.emission === 'categorical' ? toCodes(panel) : { data: panel, symbols: undefined };
  const settings = { ...options, factor: factor ? { drift } : undefined };
  const comparison = compare && compareStateCounts(data, compare, settings);
  const states = options.states ?? comparison?.lowestBic ?? 2;
  const fit = fitHmm(data, { ...settings, states });
  const { model } = fit;
  const filtered = filter(model, data).probabilities;
  const smoothed = smooth(model, data);
  const path = viterbi(model, data);
  const at = (probabilities: Float64Array, row: number): number[] => {
    const cells = [];
    for (let state = 0; state < states; state++) cells.push(probabilities[row * states + state]);
    return cells;
  };
  const summary: Summary = {
    ...fit,
    columns: data.names,
    symbols,
    states: describeStates(model).map((state, index) => ({
      name: STATE_NAMES[states]?.[index] ?? `state ${index}`,
      ...state,
      ...(symbols && {
        means: [symbols.reduce((mean, symbol, code) => mean + symbol * (state.symbolProbabilities?.[code] ?? 0), 0)],
      }),
    })),
    transitions: model.transitions,
    forecast: Array.from({ length: options.forecast }, (_, index) => ({
      steps: index + 1,
      period: periodAhead(data, index + 1),
      probabilities: forecast(model, at(filtered, data.rows - 1), index + 1),
    })),
    comparison: comparison?.candidates,
  };
  const rows = (from: number, to: number): Row[] =>
    Array.from(data.periods.subarray(from, to), (period, index) => ({
      period: formatDay(period),
      filtered: at(filtered, from + index),
      smoothed: at(smoothed, from + index),
      viterbi: path[from + index],
    }));
  return { summary, rowCount: data.rows, rows, path };
}

function periodAhead({ periods, frequency }: Panel, steps: number): string | undefined {
  if (frequency === 'daily') return undefined;
  return formatDay(firstDayOf(periodIndex(periods[periods.length - 1], frequency) + steps, frequency));
}
