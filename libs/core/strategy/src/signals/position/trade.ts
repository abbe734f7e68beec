import { parseDay, periodIndex, type Day, type DecisionOf } from '@leadline/domain';
import { createMarket, simulate, type Market, type Simulation } from '@leadline/evaluation';
import { contractDays, countUpTo, quotedPeriod } from '@leadline/series';
import { DEFAULT_CAPITAL } from '../../trading/schema';
import { firstFillDay, type ScoredDecision } from '../decisions';
import type { SignalSettings } from '../schema';
import type { ContractHistory } from './contracts';

export type Position = ScoredDecision<DecisionOf<'position'>>;

/** The lots that each side holds. */
export const LOTS = { long: 1, flat: 0, short: -1 };

/** A decision at the quote that fills it. */
export interface Fill {
  /** The decision's place among those scored. */
  at: number;
  period: number;
  price: number;
}

/** An account that holds one lot on the side of the latest decision. Each contract is an asset of its own. */
export class PositionAccount {
  /** Of decisions that would fill at one quote, the last stands. One whose contract has rolled by then is not filled. */
  readonly fills: Fill[];
  private readonly periods: number[];
  private readonly contracts: number[];
  private readonly market: Market;

  constructor(
    private readonly settings: SignalSettings<'position'>,
    private readonly history: ContractHistory,
    private readonly decisions: Position[],
    until: Day,
  ) {
    const { quotes, contract } = history;
    this.periods = decisions.map(({ period }) => periodIndex(parseDay(period), contract.tenor));
    const cells = decisions.map((decision) => countUpTo(quotes.periods, firstFillDay(decision) - 1));
    this.fills = cells.flatMap((cell, at) =>
      cell !== cells[at + 1] &&
      cell < quotes.periods.length &&
      quotedPeriod(quotes.periods[cell], contract) === this.periods[at]
        ? { at, period: this.periods[at], price: quotes.values[cell] }
        : [],
    );
    this.contracts = [...new Set(this.periods)];
    // The quotes keep the calendar whole through contracts that no decision names.
    const calendar = { name: history.asset(this.periods[0]).name, days: quotes.periods, prices: quotes.values };
    this.market = createMarket([...this.contracts.map((period) => history.asset(period)), calendar], { until });
  }

  /** Trades each decision's lots. A lot that is left in an older contract goes at its next quote, or else settles. */
  follow(lots: number[], unit: 'lot' | 'day-lot' = 'lot'): Simulation {
    const { costBasisPoints, costPerLot, capital = DEFAULT_CAPITAL } = this.settings;
    const width = this.market.assets.length;
    const targets = this.fills.map(({ at, period }) => {
      const exposures = new Float64Array(width);
      exposures[this.contracts.indexOf(period)] =
        lots[at] / (unit === 'lot' ? 1 : contractDays(period, this.history.contract.tenor));
      return { from: firstFillDay(this.decisions[at]), exposures };
    });
    // Scores are amounts, so they must not stop where one desk's capital would run out.
    const money = unit === 'lot' ? capital : DEFAULT_CAPITAL;
    return simulate(this.market, targets, { costBasisPoints, costPerLot, capital: money, unit: 'lots' });
  }
}
