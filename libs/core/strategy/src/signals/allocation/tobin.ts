import { Refusal, Waiting, type Day } from '@leadline/domain';
import { closesPerYear } from '@leadline/evaluation';
import {
  createOptimiser,
  estimateMoments,
  type Optimiser,
  type Portfolio,
  type PortfolioProblem,
} from '@leadline/portfolio';
import { cellOn, lastCells, valueOn, type Column, type Histories, type Snapshot } from '@leadline/series';
import type { ResolvedStrategy } from '../../compiled-strategy';
import { PointInTimeData } from '../../point-in-time-data';
import { pricePanel } from '../../targets/asset-prices';
import { orUnfit, type Unfit } from '../../unfit';
import type { SignalSettings } from '../schema';

export const CASH = 'cash';

/** The two portfolios that a date offers. */
export interface Choice {
  assets: string[];
  defensive: Portfolio;
  offensive: Portfolio;
}

/** By date. */
export type Choices = Map<Day, Choice | Unfit>;

let loading: Promise<Optimiser> | undefined;

export function loadOptimiser(): Promise<Optimiser> {
  return (loading ??= createOptimiser());
}

/** For a run to keep, since each signal's record needs the portfolios of every date before it. */
export async function solvePortfolios(
  setup: ResolvedStrategy,
  histories: Histories,
  rule: SignalSettings<'allocation'>,
  groups: Day[][],
): Promise<Choices[]> {
  const portfolios = new Portfolios(rule, new PointInTimeData(setup, histories, -Infinity), await loadOptimiser());
  // All at once, so that the groups share their reading of the prices.
  portfolios.on(groups.flat());
  return groups.map((dates) => new Map(portfolios.on(dates).map((choice, at) => [dates[at], choice])));
}

/** Tobin's portfolios from the prices known on each date, each solved once. */
export class Portfolios {
  constructor(
    private readonly rule: SignalSettings<'allocation'>,
    private readonly data: PointInTimeData,
    private readonly optimiser: Optimiser,
    private readonly byDate: Choices = new Map(),
  ) {}

  on(dates: Day[]): (Choice | Unfit)[] {
    const unsolved = dates.filter((date) => !this.byDate.has(date));
    this.withPrices(unsolved, (columns, date) =>
      this.byDate.set(
        date,
        orUnfit(() => this.solve(columns, date)),
      ),
    );
    return dates.flatMap((date) => this.byDate.get(date) ?? []);
  }

  /** The date must be one that has a choice. */
  problemOn(date: Day): PortfolioProblem {
    return this.withPrices([date], (columns) => this.pose(columns, date).problem)[0];
  }

  private withPrices<Value>(dates: Day[], use: (columns: Column[], date: Day) => Value): Value[] {
    const { riskFree } = this.rule;
    const { assets } = this.data.setup;
    if (assets.includes(CASH))
      throw new Refusal(`an asset cannot be named ${CASH}, which is the name of the risk-free weight`);
    const read = (snapshot: Snapshot): Column[] => [
      ...assets.map((asset) => snapshot.series(asset)),
      ...(riskFree === undefined ? [] : [snapshot.column({ kind: 'name', name: riskFree })]),
    ];
    return this.data.onEach(dates, read, use);
  }

  private solve(columns: Column[], date: Day): Choice {
    const { excessReturnFloor, volatilityCap } = this.rule;
    const { assets, problem } = this.pose(columns, date);
    return {
      assets,
      defensive: this.optimiser.minimiseRisk(problem, { excessReturnFloor }),
      offensive: this.optimiser.maximiseReturn(problem, { volatilityCap }),
    };
  }

  private pose(columns: Column[], date: Day): { assets: string[]; problem: PortfolioProblem } {
    const { window, weights, cash } = this.rule;
    const everyAsset = this.data.setup.assets;
    const members = [...everyAsset.keys()].filter(
      (at) => columns[at].periods.length > window && cellOn(columns[at], date) >= 0,
    );
    if (members.length === 0)
      throw new Waiting(`too little history: no asset has ${window} days of returns (signal.window)`);
    const riskFree = this.rule.riskFree === undefined ? 0 : valueOn(columns[everyAsset.length], date) / 100;
    if (Number.isNaN(riskFree)) throw new Refusal('the risk-free rate has no recent value');

    const panel = pricePanel(
      members.map((at) => lastCells(columns[at], 2 * window)),
      members.map((at) => everyAsset[at]),
    );
    const prices = panel.columns.map((column) => column.subarray(-window - 1));
    const returns = new Float64Array(Math.max(0, prices[0].length - 1) * members.length).map((_, at) => {
      const [row, column] = [Math.floor(at / members.length), prices[at % members.length]];
      return column[row + 1] / column[row] - 1;
    });
    const moments = estimateMoments(returns, members.length, {
      periodsPerYear: closesPerYear(panel.periods.subarray(-window - 1)),
    });
    const problem = {
      moments,
      riskFree,
      cash,
      bounds: { min: members.map(() => weights.min), max: members.map(() => weights.max) },
    };
    return { assets: members.map((at) => everyAsset[at]), problem };
  }
}
