import {
  dayOf,
  firstDayOf,
  formatDay,
  instantOf,
  lastDayOf,
  parseDay,
  weekdayOf,
  type Day,
  type Decision,
  type InputAge,
  type Signal,
} from '@leadline/domain';
import { asOf, findCell, easterSunday, isIndexDay, type Column, type Histories, type History } from '@leadline/series';
import { compileStrategy, type CompiledStrategy, type ResolvedStrategy } from '../compiled-strategy';
import { dateOnOrAfter } from '../schedule';
import { listFeedSeries } from '../upstream/resolve';

/** A daily input is overdue once this many of its values are missing. One may be a holiday that no calendar knows. */
const MISSING_DAYS = 2;
/** How many weeks show on which weekdays a series has values, and how many years show its holidays. */
const LOOK_BACK = { weeks: 26, years: 10 };
/** A date is a series' holiday if it was closed on the last few occasions, and on at least this many. */
const HOLIDAY = { occasions: 3, fewest: 2 };
const REASONS_SHOWN = 3;

/** The age of all that a decision rests on and, if it trades, whether that is fresh enough to trade on. */
export function judgeInputs(
  setup: ResolvedStrategy,
  histories: Histories,
  decision: Decision,
): Pick<Signal, 'inputs' | 'tradable' | 'untradableReason'> {
  const setups = [setup, ...(setup.upstream ?? [])];
  const baltic = setups.flatMap((each) => balticSeries(compileStrategy(each)));
  const optional = setups.flatMap(({ strategy }) => strategy.optional);
  const inputs = listFeedSeries(setup, 'inputSeries').flatMap((name) => {
    const history = histories.get(name);
    return (history && measureInputAge(history, parseDay(decision.asOf), baltic.includes(name))) ?? [];
  });
  const traded = tradedAssets(decision);
  if (!traded) return { inputs };

  // The strategy can do without an optional input, unless this decision trades it.
  const reasons = inputs
    .filter(({ series, overdue }) => overdue && (!optional.includes(series) || traded.includes(series)))
    .map(({ series, period, ageDays }) => `${series} is overdue: its last value is for ${period}, ${ageDays} days old`);
  if (reasons.length === 0)
    reasons.push(
      ...findOldLegs(
        decision,
        baltic.map((name) => histories.get(name)?.lag ?? 0),
      ),
    );
  if (reasons.length === 0) return { inputs, tradable: true };
  const more = reasons.length > REASONS_SHOWN ? [`and ${reasons.length - REASONS_SHOWN} more inputs are overdue`] : [];
  return { inputs, tradable: false, untradableReason: [...reasons.slice(0, REASONS_SHOWN), ...more].join('; ') };
}

/** An instrument may be spliced from series that are each optional, so its own price is judged too. */
function findOldLegs(decision: Decision, lags: number[]): string[] {
  if (decision.type !== 'holdings' || lags.length === 0) return [];
  const lastDue = parseDay(decision.asOf) - Math.max(...lags);
  return decision.legs
    .filter(({ contract, lots, change }) => contract !== null && (lots !== 0 || change !== 0))
    .filter(({ priceDate }) => lacksDays(parseDay(priceDate), lastDue, isIndexDay))
    .map(({ asset, priceDate }) => `${asset} is overdue: its last price is for ${priceDate}`);
}

/** The series that follow the Baltic Exchange's calendar: those of FFA instruments, and of a settlement target. */
function balticSeries(compiled: CompiledStrategy): string[] {
  const target = compiled.signalTarget;
  const names = [...compiled.instruments.keys(), ...(target?.type === 'settlement' ? [target.price, target.spot] : [])];
  return compiled.seriesBehind(names);
}

/** The assets that a decision names, or nothing for one that does not trade. */
function tradedAssets(decision: Decision): string[] | undefined {
  if ('weights' in decision) return Object.keys(decision.weights).filter((asset) => decision.weights[asset] !== 0);
  if (decision.type === 'ranking') return Object.keys(decision.ranks);
  return decision.type === 'position' ? [] : undefined;
}

/** The newest value of an input on a decision date, or nothing if it had none. */
export function measureInputAge(history: History, date: Day, isBalticIndex: boolean): InputAge | undefined {
  const column = asOf(history, date);
  const newest = column.periods.at(-1);
  if (newest === undefined) return undefined;
  const { frequency, lag } = history;
  const isUsualDay = inferCalendar(column);
  const overdue =
    frequency === 'daily'
      ? lacksDays(newest, date - lag, (day) => isUsualDay(day) && (!isBalticIndex || isIndexDay(day)))
      : date >= dateOnOrAfter('day', dateOnOrAfter('day', lastDayOf(newest + 1, frequency) + lag) + 1);
  return {
    series: history.name,
    period: formatDay(firstDayOf(newest, frequency)),
    ageDays: Math.max(0, date - lastDayOf(newest, frequency)),
    overdue,
  };
}

function lacksDays(newest: Day, lastDue: Day, isOpen: (day: Day) => boolean): boolean {
  let missing = 0;
  for (let day = newest + 1; day <= lastDue && missing < MISSING_DAYS; day++) if (isOpen(day)) missing++;
  return missing === MISSING_DAYS;
}

/** The days on which a daily series has values, as its past shows them: its weekdays, less its regular holidays. */
export function inferCalendar(column: Column): (day: Day) => boolean {
  const [first, last] = [column.periods[0], column.periods[column.periods.length - 1]];
  const hadValue = (day: Day): boolean => findCell(column, day) >= 0;
  const isKnown = (day: Day): boolean => day >= first && day <= last;
  const count = (length: number): number[] => Array.from({ length }, (_, at) => at + 1);

  const isWorkday = (day: Day): boolean => {
    const sameWeekday = day - 7 * Math.ceil((day - last) / 7);
    const earlier = count(LOOK_BACK.weeks)
      .map((week) => sameWeekday - 7 * (week - 1))
      .filter(isKnown);
    return earlier.length < 2 ? weekdayOf(day) <= 5 : earlier.filter(hadValue).length * 2 >= earlier.length;
  };
  const wasClosed = (occasionIn: (year: number) => Day, year: number): boolean => {
    const occasions = count(LOOK_BACK.years)
      .map((back) => occasionIn(year - back))
      .filter((day) => isKnown(day) && isWorkday(day))
      .slice(0, HOLIDAY.occasions);
    return occasions.length >= HOLIDAY.fewest && !occasions.some(hadValue);
  };

  return (day) => {
    const date = instantOf(day);
    const year = date.getUTCFullYear();
    const onSameDate = (other: number): Day => dayOf(other, date.getUTCMonth() + 1, date.getUTCDate());
    const asFarFromEaster = (other: number): Day => easterSunday(other) + day - easterSunday(year);
    return isWorkday(day) && !wasClosed(onSameDate, year) && !wasClosed(asFarFromEaster, year);
  };
}
