import { firstDayOf, periodIndex, type Day, type Frequency } from '@leadline/domain';
import { mean, type Values } from './statistics';

/** Values by period, in order. A period is written as its first day. */
export interface PeriodValues {
  periods: ArrayLike<Day>;
  values: Values;
}

/** A series that is 1 inside an episode and 0 outside. */
export interface Reference extends PeriodValues {
  frequency: Frequency;
}

/** What a strategy said on a decision date. */
export interface Call {
  asOf: Day;
  inEpisode: boolean;
}

/** An unbroken run of calls. */
export interface Alarm {
  calledOn: Day;
  /** The first decision after the run; absent while it lasts. */
  endedOn?: Day;
}

export interface Episode {
  /** The last period before the episode. */
  peak: Day;
  /** The episode's last period; absent while it lasts. */
  trough?: Day;
  /** `pending`: not called so far, with time left to call it. */
  status: 'called' | 'missed' | 'pending';
  peakCalledOn?: Day;
  /** Periods from the peak to the call, negative if early. Absent if the first decision was already that call. */
  peakDelay?: number;
  troughCalledOn?: Day;
  troughDelay?: number;
}

export interface EpisodeTable {
  episodes: Episode[];
  falseAlarms: Alarm[];
}

/** An episode's first and last periods, as period numbers. */
interface EpisodeSpan {
  first: number;
  last: number;
  ended: boolean;
}

/** An episode may be called this many periods, about half a year, after it ends: a short one is over before its data are released. */
const GRACE: Record<Frequency, number> = { daily: 182, weekly: 26, monthly: 6, quarterly: 2, annual: 1 };

function findEpisodes({ periods, values, frequency }: Reference): EpisodeSpan[] {
  const spans: EpisodeSpan[] = [];
  let open: EpisodeSpan | undefined;
  for (let row = 0; row < periods.length; row++) {
    const period = periodIndex(periods[row], frequency);
    if (values[row] === 1) {
      if (!open) spans.push((open = { first: period, last: period, ended: false }));
      open.last = period;
    } else if (values[row] === 0 && open) {
      open.ended = true;
      open = undefined;
    }
  }
  return spans;
}

function findAlarms(calls: Call[]): Alarm[] {
  const alarms: Alarm[] = [];
  calls.forEach(({ asOf, inEpisode }, index) => {
    if (inEpisode === (index > 0 && calls[index - 1].inEpisode)) return;
    if (inEpisode) alarms.push({ calledOn: asOf });
    else alarms[alarms.length - 1].endedOn = asOf;
  });
  return alarms;
}

/** The alarms that stood during the episode or, failing any, the first to be raised by the deadline. */
function alarmsFor(span: EpisodeSpan, deadline: number, alarms: Alarm[], frequency: Frequency): Alarm[] {
  const start = firstDayOf(span.first, frequency);
  const raisedBy = (period: number): Alarm[] =>
    alarms.filter(({ calledOn, endedOn = Infinity }) => endedOn > start && periodIndex(calledOn, frequency) <= period);
  const during = raisedBy(span.last);
  return during.length > 0 ? during : raisedBy(deadline).slice(0, 1);
}

function measureDelays(span: EpisodeSpan, alarms: Alarm[], firstDecision: Day, frequency: Frequency): Partial<Episode> {
  const { calledOn } = alarms[0];
  const { endedOn } = alarms[alarms.length - 1];
  return {
    peakCalledOn: calledOn,
    ...(calledOn > firstDecision && { peakDelay: periodIndex(calledOn, frequency) - (span.first - 1) }),
    ...(endedOn !== undefined && { troughCalledOn: endedOn }),
    ...(endedOn !== undefined && span.ended && { troughDelay: periodIndex(endedOn, frequency) - span.last }),
  };
}

/** How the calls, in date order, met each of the reference's episodes between the first decision and the last. */
export function episodeTable(reference: Reference, calls: Call[]): EpisodeTable {
  const { frequency, periods } = reference;
  if (calls.length === 0 || periods.length === 0) return { episodes: [], falseAlarms: [] };
  const toPeriod = (day: Day): number => periodIndex(day, frequency);
  const [firstDecision, lastDecision] = [calls[0].asOf, calls[calls.length - 1].asOf];
  const alarms = findAlarms(calls);
  const justified = new Set<Alarm>();

  const episodes = findEpisodes(reference).flatMap((span, index, spans): Episode[] => {
    const nextStart = index + 1 < spans.length ? spans[index + 1].first : Infinity;
    const deadline = Math.min(span.last + GRACE[frequency], nextStart - 1);
    const own = alarmsFor(span, deadline, alarms, frequency);
    for (const alarm of own) justified.add(alarm);
    if (span.last < toPeriod(firstDecision) || span.first > toPeriod(lastDecision)) return [];
    const dates = {
      peak: firstDayOf(span.first - 1, frequency),
      ...(span.ended && { trough: firstDayOf(span.last, frequency) }),
    };
    if (own.length > 0) return [{ ...dates, status: 'called', ...measureDelays(span, own, firstDecision, frequency) }];
    return [{ ...dates, status: span.ended && toPeriod(lastDecision) >= deadline ? 'missed' : 'pending' }];
  });

  // An alarm is judged only once the reference covers all of it.
  const falseAlarms = alarms.filter(
    (alarm) =>
      !justified.has(alarm) &&
      alarm.calledOn >= periods[0] &&
      toPeriod(alarm.endedOn ?? lastDecision) <= toPeriod(periods[periods.length - 1]),
  );
  return { episodes, falseAlarms };
}

export interface MeanChange {
  /** The mean relative change from one period to the next: 0.01 for 1%. */
  mean: number;
  periods: number;
}

/**
 * How a positive series, of the reference's frequency, moved inside episodes, in the `periodsAfter` periods that
 * follow each, and at other times. The reference may be a strategy's own calls.
 */
export function changeAroundEpisodes(
  reference: Reference,
  series: PeriodValues,
  periodsAfter = 12,
): Record<'inside' | 'after' | 'otherwise', MeanChange> {
  const toPeriod = (day: Day): number => periodIndex(day, reference.frequency);
  const levels = new Map(Array.from(series.periods, (day, row) => [toPeriod(day), series.values[row]]));
  const changes = { inside: [] as number[], after: [] as number[], otherwise: [] as number[] };
  let lastInside = -Infinity;
  for (let row = 0; row < reference.periods.length; row++) {
    const period = toPeriod(reference.periods[row]);
    if (reference.values[row] === 1) lastInside = period;
    const change = (levels.get(period) ?? NaN) / (levels.get(period - 1) ?? NaN) - 1;
    const outside = period - lastInside <= periodsAfter ? 'after' : 'otherwise';
    if (Number.isFinite(change)) changes[period === lastInside ? 'inside' : outside].push(change);
  }
  const summary = (values: number[]): MeanChange => ({ mean: mean(values), periods: values.length });
  return { inside: summary(changes.inside), after: summary(changes.after), otherwise: summary(changes.otherwise) };
}
