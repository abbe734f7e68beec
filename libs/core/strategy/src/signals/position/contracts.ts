import type { Day } from '@leadline/domain';
import type { Asset } from '@leadline/evaluation';
import {
  computeSettlements,
  countUpTo,
  lastIndexDay,
  parseContract,
  rollDay,
  type Column,
  type Contract,
  type Instrument,
  type Settlement,
  type Snapshot,
} from '@leadline/series';
import { describeContract } from '../../trading/market';

/** What a position trades: the place on the curve that its target names, and any nearer quotes that the signal adds. */
export function positionInstrument(
  target: { price: string; spot: string; contract: string },
  curve: (string | null)[] = [],
): Instrument {
  const contract = parseContract(target.contract);
  const nearer = Array.from({ length: contract.ahead }, (_, place) => curve[place] ?? null);
  return { contract, spot: target.spot, quotes: [...nearer, target.price] };
}

/** The curve and the settlements of an instrument, as one snapshot knows them. */
export class ContractHistory {
  readonly contract: Contract;
  /** The quotes at which positions are opened. */
  readonly quotes: Column;
  readonly settlements: ReadonlyMap<number, Settlement>;
  private readonly name: string;
  private readonly curve: (Column | undefined)[];

  constructor({ contract, spot, quotes }: Instrument, snapshot: Snapshot) {
    const read = (name: string): Column => snapshot.column({ kind: 'name', name });
    this.contract = contract;
    this.name = quotes[contract.ahead] ?? spot;
    this.quotes = read(this.name);
    this.curve = quotes.map((name) => (name === null ? undefined : read(name)));
    this.settlements = computeSettlements(read(spot), contract.tenor);
  }

  /** One contract as an asset of its own: its closes as it moves down the curve, and then its settlement. */
  asset(period: number): Asset {
    const { tenor } = this.contract;
    const days: Day[] = [];
    const prices: number[] = [];
    for (let ahead = this.contract.ahead; ahead >= 0; ahead--) {
      const column = this.curve[ahead];
      if (!column) continue;
      const [first, end] = [period - 1, period].map((each) =>
        countUpTo(column.periods, rollDay(each, { tenor, ahead }) - 1),
      );
      days.push(...column.periods.subarray(first, end));
      prices.push(...column.values.subarray(first, end));
    }
    const price = this.settlements.get(period)?.price;
    const rolls = price === undefined ? [] : [{ day: lastIndexDay(period, tenor), price, settled: true }];
    return { name: this.name, days, prices, margined: true, ...describeContract(period, tenor), rolls };
  }
}
