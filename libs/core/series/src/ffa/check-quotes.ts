import { formatDay, periodIndex, Refusal } from '@leadline/domain';
import { findCell, countUpTo, type Column } from '../column';
import { contractLabel, lastIndexDay, quotedPeriods, TENOR_WORDS, type Contract, type Tenor } from './contracts';
import type { Instrument } from './instrument';
import { computeSettlements, type Settlement } from './settlements';

type Read = (name: string) => Column;

/**
 * Refuses quotes whose history plainly contradicts what the instrument says they are. A short history passes. The day
 * of the roll matters only to an instrument that is held through it.
 */
export function checkQuotes(instrument: Instrument, read: Read, { rolls = true } = {}): void {
  const { contract, spot, quotes } = instrument;
  const own = quotes[contract.ahead];
  if (own === null || [spot, own].some((name) => read(name).frequency !== 'daily')) return;
  const problem =
    findWrongTenor(read(own), contract.tenor) ??
    (rolls ? findLateRolls(read(own), contract.tenor) : undefined) ??
    findWrongExpiries(instrument, read) ??
    findBrokenCurve(instrument, own, read);
  if (problem === undefined) return;
  throw new Refusal(`${own} cannot be traded as ${TENOR_WORDS[contract.tenor]}+${contract.ahead}: ${problem}`);
}

/** Tells whether some of a series' daily moves are far larger than its ordinary ones. */
class MoveSizes {
  private readonly ordinary: Float64Array;

  constructor(ordinary: number[]) {
    this.ordinary = Float64Array.from(ordinary, (move) => -move).sort();
  }

  /** By Fisher's method. Ordinary moves pass for jumps less than once in 10,000 histories. */
  areJumps(moves: number[]): boolean {
    const { length } = moves;
    return length >= 3 && this.surprise(moves) > Math.max(2 * length, length + 4 * Math.sqrt(length) + 5);
  }

  areOrdinary(moves: number[]): boolean {
    return moves.length >= 6 && this.surprise(moves) < 1.4 * moves.length;
  }

  /** An ordinary move adds 1 on average. */
  private surprise(moves: number[]): number {
    const shareAsLarge = (move: number): number => (countUpTo(this.ordinary, -move) + 1) / (this.ordinary.length + 1);
    return moves.reduce((sum, move) => sum - Math.log(shareAsLarge(move)), 0);
  }
}

const distance = (a: number, b: number): number => Math.abs(Math.log(a / b));
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const TENORS: Tenor[] = ['monthly', 'quarterly', 'annual'];

/** Each day's move, grouped by the longest period that ends on it. `late` has the moves of the days after those. */
function groupMoves({
  periods,
  values,
}: Column): { sizes: MoveSizes } & Record<'on' | 'late', Record<Tenor, number[]>> {
  const months = quotedPeriods(periods, { tenor: 'monthly', ahead: 0 });
  const ending = (cell: number): Tenor | undefined => {
    if (cell < 1 || months[cell] === months[cell - 1]) return undefined;
    return months[cell] % 12 === 0 ? 'annual' : months[cell] % 3 === 0 ? 'quarterly' : 'monthly';
  };
  const ordinary: number[] = [];
  const [on, late] = [0, 1].map((): Record<Tenor, number[]> => ({ monthly: [], quarterly: [], annual: [] }));
  for (let cell = 1; cell < periods.length; cell++) {
    const [today, yesterday] = [ending(cell), ending(cell - 1)];
    // A move over a long break, such as the one at Christmas, is large without being a jump.
    const move = distance(values[cell], values[cell - 1]) / Math.max(1, (periods[cell] - periods[cell - 1]) / 3);
    (today ? on[today] : yesterday ? late[yesterday] : ordinary).push(move);
  }
  return { sizes: new MoveSizes(ordinary), on, late };
}

/** A rolling quote jumps when it moves to the next contract, so the days on which it jumps give its tenor away. */
function findWrongTenor(column: Column, declared: Tenor): string | undefined {
  const { sizes, on } = groupMoves(column);
  const seen = TENORS.find((tenor) => sizes.areJumps(on[tenor]));
  const isShorter = seen !== undefined && TENORS.indexOf(seen) < TENORS.indexOf(declared);
  if (seen !== undefined && seen !== declared && (isShorter || sizes.areOrdinary(on[declared]))) {
    const word = TENOR_WORDS[seen];
    return `it jumps at the end of each ${word}, as the quote of a ${word} does. Correct \`contract\`, or name another series`;
  }
  return undefined;
}

function findLateRolls(column: Column, declared: Tenor): string | undefined {
  const { sizes, on, late } = groupMoves(column);
  if (sizes.areJumps(late[declared]) && median(late[declared]) > 3 * median(on[declared]))
    return `it jumps a day after the period's last index day, and must have rolled on that day. Leave that day's quotes out`;
  return undefined;
}

/** On the day of a roll, the contract in hand moves one place nearer, and its price should carry on from there. */
function findBrokenCurve({ contract, quotes }: Instrument, name: string, read: Read): string | undefined {
  const nearerName = contract.ahead > 0 ? quotes[contract.ahead - 1] : null;
  if (nearerName === null) return undefined;
  const [own, nearer] = [read(name), read(nearerName)];
  const moves = rollCells(own, contract).flatMap((cell) => {
    const at = findCell(nearer, own.periods[cell]);
    return at < 0 ? [] : distance(nearer.values[at], own.values[cell - 1]);
  });
  const { sizes, on } = groupMoves(own);
  // A contract can be at its most volatile as it nears its period, so the gaps must also rival the rolls themselves.
  if (!sizes.areJumps(moves) || median(moves) < 0.6 * median(on[contract.tenor])) return undefined;
  return `on the days of its rolls, ${nearerName} does not take over its price. \`quotes\` must list each period in turn`;
}

/** The cells at which the quote has moved on by one contract, within a few days of the quote before. */
function rollCells({ periods }: Column, contract: Contract): number[] {
  const contracts = quotedPeriods(periods, contract);
  return [...periods.keys()].filter(
    (cell) =>
      contracts[cell] === contracts[cell - 1] + 1 &&
      lastIndexDay(contracts[cell - 1] - contract.ahead, contract.tenor) - periods[cell - 1] <= 5,
  );
}

const FEWEST_EXPIRIES = 4;
/** So many expiries in a row, each this far from the index, are no accident. Real quotes come within 1% or so. */
const TOO_FAR = [
  { running: 2, gap: 0.1 },
  { running: 3, gap: 0.05 },
];

interface Expiry {
  period: number;
  quote: number;
  settlement: number;
  gap: number;
}

/** Compares the last quote of each period with the settlement of the period `ahead` of it. */
function compareExpiries(column: Column, tenor: Tenor, settlements: Map<number, Settlement>, ahead = 0): Expiry[] {
  return rollCells(column, { tenor, ahead: 0 }).flatMap((cell) => {
    const period = periodIndex(column.periods[cell - 1], tenor);
    const [quote, settlement] = [column.values[cell - 1], settlements.get(period + ahead)?.price];
    return settlement === undefined ? [] : { period, quote, settlement, gap: distance(quote, settlement) };
  });
}

function medianGap(expiries: Expiry[]): number {
  return expiries.length < FEWEST_EXPIRIES ? NaN : median(expiries.map(({ gap }) => gap));
}

/** The running period's quote must end at the index's mean, and a later period's has no reason to. */
function findWrongExpiries({ contract: { tenor, ahead }, spot, quotes }: Instrument, read: Read): string | undefined {
  const [front, own, word] = [quotes[0], quotes[ahead], TENOR_WORDS[tenor]];
  const settlements = computeSettlements(read(spot), tenor);
  const months = computeSettlements(read(spot), 'monthly');
  // Some vendors quote only what is left of a running quarter. That serves for a roll, on the quarter's first day.
  const orLastMonth = (expiry: Expiry): Expiry => {
    const month = months.get(periodIndex(lastIndexDay(expiry.period, tenor), 'monthly'));
    return { ...expiry, gap: Math.min(expiry.gap, distance(expiry.quote, month?.price ?? Infinity)) };
  };
  const expiriesOf = (name: string): Expiry[] =>
    compareExpiries(read(name), tenor, settlements).map((expiry) => (ahead > 0 ? orLastMonth(expiry) : expiry));

  if (ahead > 0 && own !== null) {
    const declaredGap = medianGap(compareExpiries(read(own), tenor, settlements, ahead));
    if (declaredGap > 0.05 && medianGap(expiriesOf(own)) < Math.min(0.02, declaredGap / 10))
      return `it ends each ${word} at the mean of ${spot}, as the quote of the running ${word} does, which is ${word}+0`;
  }
  const expiries = front === null ? [] : expiriesOf(front);
  const last = expiries.findLast((_, at) =>
    TOO_FAR.some(
      ({ running, gap }) =>
        at >= running - 1 && expiries.slice(at - running + 1, at + 1).every((expiry) => expiry.gap > gap),
    ),
  );
  if (!last || expiries.length < FEWEST_EXPIRIES) return undefined;
  const [quote, settlement] = [last.quote, last.settlement].map(Math.round);
  return (
    `${front} expires far from ${spot}. Its ${contractLabel(last.period, tenor)} contract ended at ${quote}, and settled ` +
    `on ${formatDay(lastIndexDay(last.period, tenor))} at ${settlement}. The first of \`quotes\` must be the running ` +
    `${word}, and \`spot\` the index that it settles on`
  );
}
