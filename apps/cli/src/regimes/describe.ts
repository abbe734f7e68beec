import type { HmmModel } from '@leadline/hmm';
import { format, table } from '../output';
import type { Analysis, Summary } from './analyse';

const LEGEND =
  'Filtered: from the rows up to then. Smoothed and likeliest: in hindsight. All use parameters fitted to the whole\n' +
  'file; `leadline backtest` shows what could have been said at the time.';

export function describeAnalysis(analysis: Analysis, last: number): string {
  const { summary } = analysis;
  const names = summary.states.map(({ name }) => name);
  const sections = [
    headline(analysis),
    describeComparison(summary),
    describeStates(summary),
    describeDynamics(summary.model, summary.columns),
    table(
      ['from \\ to', ...names],
      summary.transitions.map((row, from) => [names[from], ...row.map(percent)]),
    ),
    last > 0 && `${describeRows(analysis, names, last)}\n${LEGEND}`,
    summary.forecast.length > 0 &&
      table(
        ['forecast', ...names],
        summary.forecast.map(({ steps, period, probabilities }) => [
          period ?? `+${steps}`,
          ...probabilities.map(percent),
        ]),
      ),
  ];
  return sections.filter(Boolean).join('\n\n');
}

function percent(probability: number): string {
  return `${(100 * probability).toFixed(1)}%`;
}

function headline(analysis: Analysis): string {
  const { summary, rowCount, path } = analysis;
  const { model, states, status, iterations, logLikelihood, aic, bic } = summary;
  const period = (row: number): string => analysis.rows(row, row + 1)[0].period;
  const [latest] = analysis.rows(rowCount - 1, rowCount);
  const likeliest = latest.filtered.indexOf(Math.max(...latest.filtered));
  const began = path.findLastIndex((state) => state !== likeliest) + 1;
  const since = began < rowCount ? `, in hindsight since ${period(began)}` : '';
  return [
    status === 'degenerate'
      ? 'DEGENERATE FIT: do not act on it.'
      : `At ${latest.period}: ${states[likeliest].name} (${percent(latest.filtered[likeliest])})${since}.`,
    `A ${states.length}-state ${model.kind} model of ${rowCount} rows from ${period(0)}; ${status}, ${iterations} iterations.`,
    `Log-likelihood ${logLikelihood.toFixed(3)}, AIC ${aic.toFixed(1)}, BIC ${bic.toFixed(1)}.`,
  ].join('\n');
}

function describeComparison({ comparison }: Summary): string | undefined {
  if (!comparison) return undefined;
  const verdicts = { first: 'loses to', second: 'beats', undecided: 'ties with' };
  return table(
    ['states', 'log-likelihood', 'AIC', 'BIC', "Wald's test, last third", 'status'],
    comparison.map(({ states, logLikelihood, aic, bic, test, status, reason }) => [
      states,
      ...[logLikelihood, aic, bic].map((value) => value?.toFixed(1)),
      test && `${verdicts[test.winner]} ${test.against} in ${test.rows} rows`,
      reason ? `${status}: ${reason}` : status,
    ]),
  );
}

function describeStates({ states, columns, symbols, model }: Summary): string {
  const line = (label: string, cell: (state: Summary['states'][number]) => string): string[] => [
    label,
    ...states.map(cell),
  ];
  const spread = model.kind === 'student-t' ? 'scale' : model.kind === 'autoregression' ? 'shock sd' : 'sd';
  const emissions = symbols
    ? symbols.map((symbol, code) =>
        line(`${columns[0]} = ${symbol}`, (state) => percent(state.symbolProbabilities?.[code] ?? 0)),
      )
    : columns.flatMap((name, column) => [
        line(`${name} mean`, ({ means }) => significant(means[column])),
        line(`${name} ${spread}`, ({ standardDeviations = [] }) => significant(standardDeviations[column])),
      ]);
  return table(
    line('state, by mean', ({ name }) => name),
    [
      ...emissions,
      line('long-run share', ({ share }) => percent(share)),
      line('expected rows', ({ expectedDuration }) => (states.length > 1 ? expectedDuration.toFixed(1) : '-')),
    ],
  );
}

/** Growth rates are small numbers, which fixed decimals would round away. */
function significant(value: number): string {
  return String(Number(value.toPrecision(4)));
}

function describeDynamics(model: HmmModel, columns: string[]): string | undefined {
  if (model.kind === 'student-t') return `Degrees of freedom: ${format(model.degreesOfFreedom)}`;
  if (model.kind !== 'autoregression' && model.kind !== 'factor') return undefined;
  const lags = model.coefficients.length > 0 ? `Autoregression: ${model.coefficients.map(format).join(', ')}` : '';
  if (model.kind === 'autoregression') return lags;
  const inputs = model.inputs.map(({ loading, noiseVariance, noiseCoefficient }, column) => [
    columns[column],
    significant(loading),
    significant(Math.sqrt(noiseVariance)),
    noiseCoefficient,
  ]);
  return `${table(['input', 'loading', 'noise sd', 'noise lag'], inputs)}\n${lags}`.trimEnd();
}

/** With two states, one's probability says it all. */
function describeRows(analysis: Analysis, names: string[], last: number): string {
  const shown = names.length === 2 ? names.slice(0, 1) : names;
  const cells = (probabilities: number[]): string[] => probabilities.slice(0, shown.length).map(percent);
  return table(
    ['period', ...shown.map((name) => `filtered ${name}`), ...shown.map((name) => `smoothed ${name}`), 'likeliest'],
    analysis
      .rows(Math.max(0, analysis.rowCount - last), analysis.rowCount)
      .map(({ period, filtered, smoothed, viterbi }) => [
        period,
        ...cells(filtered),
        ...cells(smoothed),
        names[viterbi],
      ]),
  );
}
