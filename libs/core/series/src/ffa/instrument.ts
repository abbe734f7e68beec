import { formatDay, Refusal, type Day } from '@leadline/domain';
import { findCell, makeColumn, EMPTY_COLUMN, latestStableFrom, type Column } from '../column';
import { quotedPeriods, type Contract } from './contracts';
import { computeSettlements, type Settlement } from './settlements';

/** A place on an FFA curve that is held through its rolls. The names are those of series or features. */
export interface Instrument {
  contract: Contract;
  spot: string;
  /** The tenor's curve from the running period outwards, with null where nobody quotes it. */
  quotes: (string | null)[];
}

/** How the contract in hand left the instrument. */
export interface Exit {
  price: number;
  /** True if it had expired, and was settled against the index. */
  settled: boolean;
  known: Day;
}

/** An instrument's real closes. All of these share their cells. */
export interface InstrumentCloses {
  contract: Contract;
  /** The quote of the contract that is held after each close. */
  quotes: Column;
  /** That contract's period. */
  periods: Int32Array;
  /** By the cell of each roll. */
  exits: Map<number, Exit>;
  /** The price with the rolls taken out. It starts at the first quote, so a later roll never moves an earlier value. */
  adjusted: Column;
}

export function instrumentInputs({ spot, quotes }: Instrument): string[] {
  return [spot, ...quotes.filter((name) => name !== null)];
}

/**
 * Follows the instrument from contract to contract. A roll needs a price for both contracts, so where one is missing
 * the instrument has no close, and rolls on the first day that has both.
 */
export function followInstrument(instrument: Instrument, read: (name: string) => Column): InstrumentCloses {
  const { contract } = instrument;
  const spot = readDaily(instrument.spot, read);
  const curve = instrument.quotes.map((name) => (name === null ? undefined : readDaily(name, read)));
  const own = curve[contract.ahead] ?? EMPTY_COLUMN;
  const nearer = contract.ahead > 0 ? curve[contract.ahead - 1] : undefined;
  const firstDay = nearer ? (nearer.periods.at(0) ?? Infinity) : -Infinity;
  const periods = quotedPeriods(own.periods, contract);
  let settlements: Map<number, Settlement> | undefined;

  const findExit = (held: number, cell: number): Exit | undefined => {
    const place = contract.ahead - (periods[cell] - periods[held]);
    if (place < 0) {
      const settlement = (settlements ??= computeSettlements(spot, contract.tenor)).get(periods[held]);
      return settlement && { price: settlement.price, settled: true, known: settlement.released };
    }
    const quotes = curve[place];
    // Nobody quotes the running year, so next year's contract is sold at its last quote before the roll.
    if (!quotes) return { price: own.values[held], settled: false, known: own.known[held] };
    const at = findCell(quotes, own.periods[cell]);
    return at < 0 ? undefined : { price: quotes.values[at], settled: false, known: quotes.known[at] };
  };

  const cells: number[] = [];
  const [adjusted, known] = [new Float64Array(periods.length), new Int32Array(periods.length)];
  const exits = new Map<number, Exit>();
  let [scale, knownOn] = [1, nearer?.known.at(0) ?? -Infinity];
  for (let cell = 0; cell < periods.length; cell++) {
    if (own.periods[cell] < firstDay) continue;
    const held = cells.at(-1) ?? cell;
    if (periods[held] !== periods[cell]) {
      const exit = findExit(held, cell);
      if (!exit) continue;
      exits.set(cells.length, exit);
      scale *= exit.price / own.values[cell];
      knownOn = Math.max(knownOn, exit.known);
    }
    adjusted[cells.length] = own.values[cell] * scale;
    known[cells.length] = knownOn = Math.max(knownOn, own.known[cell]);
    cells.push(cell);
  }

  const traits = { ...own, stableFrom: latestStableFrom([spot, ...curve.filter((quotes) => quotes !== undefined)]) };
  const days = Int32Array.from(cells, (cell) => own.periods[cell]);
  const prices = Float64Array.from(cells, (cell) => own.values[cell]);
  return {
    contract,
    quotes: makeColumn(traits, days, prices, known),
    periods: Int32Array.from(cells, (cell) => periods[cell]),
    exits,
    adjusted: makeColumn(traits, days, adjusted.subarray(0, cells.length), known),
  };
}

function readDaily(name: string, read: (name: string) => Column): Column {
  const column = read(name);
  if (column.frequency !== 'daily') throw new Refusal(`${name} is ${column.frequency}, and an FFA needs daily values`);
  const cell = column.values.findIndex((value) => value <= 0);
  if (cell < 0) return column;
  const day = formatDay(column.periods[cell]);
  throw new Refusal(`${name} is ${column.values[cell]} on ${day}, and a price must be above zero`);
}
