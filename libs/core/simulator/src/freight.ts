import { firstDayOf, lastDayOf, periodIndex, type Day, type Random } from '@leadline/domain';
import { isIndexDay, quotedQuarter, type Quarter } from '@leadline/series';
import { daysBetween, FIRST_DAY, LAST_DAY, type Table } from './table';

/** USD a day. */
export const TYPICAL_RATE = 19_000;
const SEASON_BY_MONTH = [-0.15, -0.32, -0.22, -0.14, -0.05, 0, 0.05, 0.08, 0.2, 0.28, 0.18, 0.09];

/** The log rate is a season, a cycle of years, and a swing of weeks whose daily changes (its push) persist. */
interface State {
  cycle: number;
  swing: number;
  push: number;
}
const PERSISTENCE: State = { cycle: 0.9988, swing: 0.972, push: 0.76 };
const SHOCK = { cycle: 0.028, push: 0.029 };

/** More index days than lie between any quote and its settlement. */
const HORIZON = 140;

function advance({ cycle, swing, push }: State, cycleShock = 0, pushShock = 0): State {
  const nextPush = PERSISTENCE.push * push + pushShock;
  return { cycle: PERSISTENCE.cycle * cycle + cycleShock, swing: PERSISTENCE.swing * swing + nextPush, push: nextPush };
}

/** For each number of days ahead: what a unit of each state adds to the log rate, and the variance of shocks to come. */
function outlook(): (State & { variance: number })[] {
  let ofPush: State = { cycle: 0, swing: 0, push: 1 };
  let variance = 0;
  return Array.from({ length: HORIZON }, (_, ahead) => {
    const row = { cycle: PERSISTENCE.cycle ** ahead, swing: PERSISTENCE.swing ** ahead, push: ofPush.swing, variance };
    variance += (SHOCK.cycle * row.cycle) ** 2 + (SHOCK.push * (row.swing + row.push)) ** 2;
    ofPush = advance(ofPush);
    return row;
  });
}

/** Straight lines between the middles of the months. */
function season(day: Day): number {
  const position = ((day / 365.25) * 12 + 11.5) % 12;
  const month = Math.floor(position);
  return SEASON_BY_MONTH[month] + (position - month) * (SEASON_BY_MONTH[(month + 1) % 12] - SEASON_BY_MONTH[month]);
}

type Settlement = { row: number; weight: number }[];

/** A contract settles on its months' mean rates, each month weighted by its length. */
function settlements(days: Day[]): Map<Quarter, Settlement> {
  const rowsByMonth = new Map<number, number[]>();
  days.forEach((day, row) => {
    const month = periodIndex(day, 'monthly');
    rowsByMonth.set(month, [...(rowsByMonth.get(month) ?? []), row]);
  });
  const byQuarter = new Map<Quarter, Settlement>();
  for (const [month, rows] of rowsByMonth) {
    const quarter = Math.floor(month / 3);
    const share =
      (firstDayOf(month + 1, 'monthly') - firstDayOf(month, 'monthly')) /
      (firstDayOf(quarter + 1, 'quarterly') - firstDayOf(quarter, 'quarterly'));
    const weights = rows.map((row) => ({ row, weight: share / rows.length }));
    byQuarter.set(quarter, [...(byQuarter.get(quarter) ?? []), ...weights]);
  }
  return byQuarter;
}

/** The spot rate and its next-quarter FFA. The fair quote is the exact expectation of the settlement. */
export function simulateFreight(random: Random, mispricing: number): Table {
  const calendar = daysBetween(FIRST_DAY, lastDayOf(quotedQuarter(LAST_DAY), 'quarterly')).filter(isIndexDay);
  const seasons = calendar.map(season);
  const contracts = settlements(calendar);
  const effects = outlook();

  const fairQuote = (today: number, { cycle, swing, push }: State): number => {
    let sum = 0;
    for (const { row, weight } of contracts.get(quotedQuarter(calendar[today])) ?? []) {
      const effect = effects[row - today];
      const mean = seasons[row] + effect.cycle * cycle + effect.swing * swing + effect.push * push;
      sum += weight * Math.exp(mean + effect.variance / 2);
    }
    return TYPICAL_RATE * sum;
  };

  const days = calendar.filter((day) => day <= LAST_DAY);
  const columns = { CS_SPOT: [] as number[], CS_FFA_1Q: [] as number[] };
  let state: State = { cycle: -0.4, swing: 0, push: 0 };
  for (let row = 0; row < days.length; row++) {
    state = advance(state, SHOCK.cycle * random.normal(), SHOCK.push * random.normal());
    const spot = TYPICAL_RATE * Math.exp(seasons[row] + state.cycle + state.swing);
    columns.CS_SPOT.push(Math.round(spot));
    columns.CS_FFA_1Q.push(Math.round(spot * (fairQuote(row, state) / spot) ** (1 - mispricing)));
  }
  return { days, columns };
}
