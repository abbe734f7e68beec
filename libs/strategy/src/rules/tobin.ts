import { Refusal, type Day, type RuleOf } from '@leadline/domain';
import { estimateMoments, type Optimiser, type Portfolio, type PortfolioProblem } from '@leadline/portfolio';
import { cellOn, tailOf, valueOn, type Column, type Snapshot } from '@leadline/series';
import { pricePanel } from '../targets/rank';
import { orUnfit, type Unfit } from '../unfit';
import type { Evidence } from './evidence';
import { TRADING_DAYS } from './trading';

export const CASH = 'cash';

/** The two portfolios that a date offers. */
export interface Choice {
  assets: string[];
  problem: PortfolioProblem;
  defensive: Portfolio;
  offensive: Portfolio;
}

/** Tobin's portfolios from the prices known on each date, each solved once. */
export class Portfolios {
  private readonly byDate = new Map<Day, Choice | Unfit>();

  constructor(
    private readonly rule: RuleOf<'allocation'>,
    private readonly evidence: Evidence,
    private readonly optimiser: Optimiser,
  ) {}

  on(dates: Day[]): (Choice | Unfit)[] {
    const { riskFree } = this.rule;
    const { assets } = this.evidence.setup;
    if (assets.includes(CASH))
      throw new Refusal(`an asset cannot be named ${CASH}, which is the name of the risk-free weight`);
    const read = (snapshot: Snapshot): Column[] => [
      ...assets.map((asset) => snapshot.series(asset)),
      ...(riskFree === undefined ? [] : [snapshot.column({ kind: 'name', name: riskFree })]),
    ];
    this.evidence.onEach(
      dates.filter((date) => !this.byDate.has(date)),
      read,
      (columns, date) =>
        this.byDate.set(
          date,
          orUnfit(() => this.solve(columns, date)),
        ),
    );
    return dates.flatMap((date) => this.byDate.get(date) ?? []);
  }

  private solve(columns: Column[], date: Day): Choice {
    const { window, weights, cash, excessReturnFloor, volatilityCap } = this.rule;
    const everyAsset = this.evidence.setup.assets;
    const members = [...everyAsset.keys()].filter(
      (at) => columns[at].periods.length > window && cellOn(columns[at], date) >= 0,
    );
    if (members.length === 0)
      throw new Refusal(`too little history: no asset has ${window} days of returns (signal.window)`);
    const riskFree = this.rule.riskFree === undefined ? 0 : valueOn(columns[everyAsset.length], date) / 100;
    if (Number.isNaN(riskFree)) throw new Refusal('the risk-free rate has no recent value');

    const panel = pricePanel(
      members.map((at) => tailOf(columns[at], 2 * window)),
      members.map((at) => everyAsset[at]),
    );
    const prices = panel.columns.map((column) => column.subarray(-window - 1));
    const returns = new Float64Array(Math.max(0, prices[0].length - 1) * members.length).map((_, at) => {
      const [row, column] = [Math.floor(at / members.length), prices[at % members.length]];
      return column[row + 1] / column[row] - 1;
    });
    const moments = estimateMoments(returns, members.length, { periodsPerYear: TRADING_DAYS });
    const problem = {
      moments,
      riskFree,
      cash,
      bounds: { min: members.map(() => weights.min), max: members.map(() => weights.max) },
    };
    return {
      assets: members.map((at) => everyAsset[at]),
      problem,
      defensive: this.optimiser.minimiseRisk(problem, { excessReturnFloor }),
      offensive: this.optimiser.maximiseReturn(problem, { volatilityCap }),
    };
  }
}
