import { lastDayOf, periodIndex, type Day, type Random } from '@leadline/domain';
import { contractDays, isIndexDay, quotedPeriods } from '@leadline/series';
import { daysBetween, FIRST_DAY, LAST_DAY, type Table } from './table';

/** USD a day. */
export const TYPICAL_RATE = 19_000;
const SEASON_BY_MONTH = [-0.15, -0.32, -0.22, -0.14, -0.05, 0, 0.05, 0.08, 0.2, 0.28, 0.18, 0.09];

/** The log rate is a season plus two waves. Each wave's daily change, its push, persists, as the real index's does. */
interface Wave {
  level: number;
  push: number;
}
const CYCLE = { persistence: 0.9988, shock: 0.0105 };
const SWING = { persistence: 0.965, shock: 0.036 };
const PUSH_PERSISTENCE = 0.64;

const CURVE: { letter: string; months: number; places: number[] }[] = [
  { letter: 'M', months: 1, places: [0, 1, 2] },
  { letter: 'Q', months: 3, places: [0, 1, 2, 3] },
  { letter: 'Y', months: 12, places: [1, 2, 3] },
];
/** The running year and the three after it. */
const YEARS_QUOTED = 4;
/** Further ahead than this many index days, the outlook is smooth enough to read at the middle of each month. */
const EXACT_DAYS = 42;

function advance({ level, push }: Wave, persistence: number, shock = 0): Wave {
  const nextPush = PUSH_PERSISTENCE * push + shock;
  return { level: persistence * level + nextPush, push: nextPush };
}

/** For each number of days ahead: what a unit of level and of push add to the log rate, and the variance still to come. */
function computeOutlook({ persistence, shock }: typeof CYCLE): (Wave & { variance: number })[] {
  let afterPush: Wave = { level: 0, push: 1 };
  let variance = 0;
  return Array.from({ length: YEARS_QUOTED * 262 }, (_, ahead) => {
    const row = { level: persistence ** ahead, push: afterPush.level, variance };
    variance += (shock * (row.level + row.push)) ** 2;
    afterPush = advance(afterPush, persistence);
    return row;
  });
}

/** Straight lines between the middles of the months. */
function season(day: Day): number {
  const position = ((day / 365.25) * 12 + 11.5) % 12;
  const month = Math.floor(position);
  return SEASON_BY_MONTH[month] + (position - month) * (SEASON_BY_MONTH[(month + 1) % 12] - SEASON_BY_MONTH[month]);
}

interface Month {
  /** Its rows in the calendar of index days. */
  first: number;
  count: number;
  /** The sum of those days' rates without the waves. */
  seasonalSum: number;
  days: number;
}

function groupByMonth(calendar: Day[], seasonalRates: number[]): Month[] {
  const months = new Map<number, Month>();
  calendar.forEach((day, row) => {
    const period = periodIndex(day, 'monthly');
    const month = months.get(period) ?? { first: row, count: 0, seasonalSum: 0, days: contractDays(period, 'monthly') };
    months.set(period, month);
    month.count++;
    month.seasonalSum += seasonalRates[row];
  });
  return [...months.values()];
}

/** A contract settles on its months' mean rates, each month weighted by its length. */
function averageMonths(months: Month[], rates: Float64Array, first: number, count: number): number {
  let [sum, days] = [0, 0];
  for (let month = first; month < first + count; month++) {
    sum += rates[month] * months[month].days;
    days += months[month].days;
  }
  return sum / days;
}

/** The index and its FFA curve. A fair quote is the expectation of the settlement. */
export function simulateFreight(random: Random, mispricing: number): Table {
  const lastYear = periodIndex(LAST_DAY, 'annual') + YEARS_QUOTED;
  const calendar = daysBetween(FIRST_DAY, lastDayOf(lastYear, 'annual')).filter(isIndexDay);
  const seasonalRates = calendar.map((day) => TYPICAL_RATE * Math.exp(season(day)));
  const months = groupByMonth(calendar, seasonalRates);
  const [cycleOutlook, swingOutlook] = [CYCLE, SWING].map(computeOutlook);
  const days = calendar.filter((day) => day <= LAST_DAY);
  const firstMonth = periodIndex(FIRST_DAY, 'monthly');
  const running = quotedPeriods(Int32Array.from(days), { tenor: 'monthly', ahead: 0 });
  const quoted = CURVE.flatMap(({ letter, months: length, places }) =>
    places.map((ahead) => ({ name: `CS_FFA_${ahead}${letter}`, length, ahead, quotes: [] as number[] })),
  );

  const spots: number[] = [];
  /** By month: the mean index where the month is over, and otherwise its quote. */
  const rates = new Float64Array(months.length);
  let [cycle, swing]: Wave[] = [
    { level: -0.4, push: 0 },
    { level: 0, push: 0 },
  ];
  const expectWaves = (ahead: number): number => {
    const [ofCycle, ofSwing] = [cycleOutlook[ahead], swingOutlook[ahead]];
    const fromCycle = ofCycle.level * cycle.level + ofCycle.push * cycle.push + ofCycle.variance / 2;
    return Math.exp(fromCycle + ofSwing.level * swing.level + ofSwing.push * swing.push + ofSwing.variance / 2);
  };
  const quoteMonth = ({ first, count, seasonalSum }: Month, today: number): number => {
    let [past, toCome] = [0, 0];
    if (first - today > EXACT_DAYS) toCome = seasonalSum * expectWaves(first + (count >> 1) - today);
    else
      for (let row = first; row < first + count; row++) {
        if (row <= today) past += spots[row];
        else toCome += seasonalRates[row] * expectWaves(row - today);
      }
    const atSpot = spots[today] * Math.min(count, first + count - 1 - today);
    return (past + (mispricing === 0 || atSpot <= 0 ? toCome : toCome * (atSpot / toCome) ** mispricing)) / count;
  };

  for (let row = 0; row < days.length; row++) {
    cycle = advance(cycle, CYCLE.persistence, CYCLE.shock * random.normal());
    swing = advance(swing, SWING.persistence, SWING.shock * random.normal());
    spots.push(Math.round(seasonalRates[row] * expectWaves(0)));
    const month = running[row] - firstMonth;
    const end = month - (month % 12) + 12 * YEARS_QUOTED;
    for (let each = Math.max(0, month - 1); each < end; each++) rates[each] = quoteMonth(months[each], row);
    for (const { length, ahead, quotes } of quoted)
      quotes.push(Math.round(averageMonths(months, rates, month - (month % length) + ahead * length, length)));
  }
  return { days, columns: { CS_SPOT: spots, ...Object.fromEntries(quoted.map(({ name, quotes }) => [name, quotes])) } };
}
