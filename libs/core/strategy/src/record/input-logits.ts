import { lastDayOf, parseDay, periodIndex, periodStart, type Decision } from '@leadline/domain';
import { fitLogit, linearScore, sigmoid } from '@leadline/linear';
import { cellOn, countUpTo, type Column, type Snapshot } from '@leadline/series';
import { PointInTimeData } from '../point-in-time-data';
import { fitScaler, scale } from '../models/scaling';
import { decisionDays } from '../signals/decisions';

const FEWEST_ROWS = 24;
const L2 = 0.01;
/** Without a clip, one month such as April 2020 would set the slope. */
const SCALING = { by: 'median', clip: 4 } as const;

type Logit = (input: number) => number;

/**
 * The past of a reference that comes out late says little about today, so any input that moves with it beats a base
 * rate. These baselines give each input alone a logit on the reference, refitted yearly on what was known then.
 */
export function singleInputLogits(
  data: PointInTimeData,
  reference: string,
  decisions: Pick<Decision, 'asOf' | 'period'>[],
): Record<string, number[]> {
  // Reading another strategy must not shed its baselines. Its expressions cannot name a feature of this one, though.
  const upstream = data.compiled.features.has(reference) ? [] : (data.setup.upstream ?? []);
  const sources = [data, ...upstream.map((setup) => new PointInTimeData(setup, data.histories, data.knownBy))];
  const logits = sources.flatMap((source) => {
    const { compiled, setup } = source;
    // A desk's own predictions are the forecast itself, and a logit on them would only be that forecast again.
    if (compiled.isFeedPrediction) return [];
    const owner = source === data ? '' : ` of ${setup.strategy.name}`;
    return compiled.leafInputs
      .filter((input) => input !== reference && !compiled.isPerAsset(input))
      .map((input) => [`logit on ${input}${owner}`, predictFromInput(source, reference, input, decisions)] as const);
  });
  return Object.fromEntries(logits);
}

function predictFromInput(
  data: PointInTimeData,
  reference: string,
  name: string,
  decisions: Pick<Decision, 'asOf' | 'period'>[],
): number[] {
  const read = (snapshot: Snapshot): Column[] =>
    [reference, name].map((each) => snapshot.column({ kind: 'name', name: each }));
  const dates = decisionDays(decisions);
  const periodOn = new Map(dates.map((date, at) => [date, parseDay(decisions[at].period)]));
  const readings = data.onEachVintage(dates, read, ([labels, input], served) =>
    served.map((date) => {
      const cell = cellOn(input, date);
      const period = periodIndex(periodOn.get(date) ?? date, labels.frequency);
      const delay = lastPeriodWithin(input, labels, period) - input.periods[cell];
      const age = input.frequency === 'daily' ? Math.ceil(delay / 7) : delay;
      return cell < 0
        ? undefined
        : { date, value: input.values[cell], delay, fit: `${periodStart(date, 'annual')} ${age}` };
    }),
  );
  const fits = new Map<string, Logit | undefined>();
  return readings.map((reading) => {
    if (!reading) return NaN;
    // A fit serves the year's later decisions whose input is as old, and sees only what the first of them knew.
    if (!fits.has(reading.fit))
      fits.set(
        reading.fit,
        data.onEach([reading.date], read, ([labels, input]) => fitOnPast(input, labels, reading.delay))[0],
      );
    return fits.get(reading.fit)?.(reading.value) ?? NaN;
  });
}

/** The input's period in which a period of the labels ends. */
function lastPeriodWithin(input: Column, labels: Column, period: number): number {
  return periodIndex(lastDayOf(period, labels.frequency), input.frequency);
}

/** Pairs each label with the input from `delay` of the input's periods before it, which is what the decision has. */
function fitOnPast(input: Column, labels: Column, delay: number): Logit | undefined {
  const [values, outcomes]: number[][] = [[], []];
  labels.periods.forEach((period, row) => {
    const cell = countUpTo(input.periods, lastPeriodWithin(input, labels, period) - delay) - 1;
    if (cell < 0) return;
    values.push(input.values[cell]);
    outcomes.push(labels.values[row]);
  });
  if (outcomes.length < FEWEST_ROWS || new Set(outcomes).size < 2) return undefined;
  const scaler = fitScaler(Float64Array.from(values), SCALING);
  const fit = fitLogit([Float64Array.from(values, (value) => scale(scaler, value))], Float64Array.from(outcomes), L2);
  return (value) => sigmoid(linearScore(fit, [scale(scaler, value)]));
}
