import {
  formatDay,
  parseDay,
  Refusal,
  toTable,
  type BacktestTables,
  type Day,
  type Decision,
  type Table,
} from '@leadline/domain';
import type { Simulation } from '@leadline/evaluation';
import { countUpTo } from '@leadline/series';
import { columnKey, FeatureView } from '../feature-view';
import { sampleTerms } from '../graph/sampling';
import type { PointInTimeData } from '../point-in-time-data';
import { decide, isSimulated, type WalkForward } from '../record/walk-forward';
import { decisionDays } from '../signals/decisions';
import type { Scoring } from '../signals/kind';
import { observeTarget } from '../targets/observe';
import { createTarget, isPerAssetTarget, targetColumns } from '../targets/registry';
import { listDays, listTrades } from '../trading/exhibits';

/** The tables travel as one JSON document, which this keeps near 200 MB. */
const MOST_FEATURE_CELLS = 10_000_000;
const TRADE_COLUMNS = ['date', 'asset', 'contract', 'kind', 'lots', 'price', 'cost'];

/** A decision's row has what it was scored against, and its own part in the score on which the edge is judged. */
function tabulateDecisions(decisions: Decision[], scoring: Scoring | undefined): Table {
  const contest = scoring?.contest.metric === 'mean' ? scoring.contest : undefined;
  const scored = new Map(Array.from(contest?.dates ?? [], (date, at) => [formatDay(date), at]));
  const rows = decisions.map((decision) => {
    const at = scored.get(decision.asOf);
    return at === undefined ? decision : { ...decision, outcome: contest?.actual?.[at], gain: contest?.strategy[at] };
  });
  return toTable(rows, ['asOf', 'period']);
}

/** How the signal's target turned out for each decision, for each of the assets. */
function readTargets(
  data: PointInTimeData,
  decisions: Decision[],
  assets: (string | undefined)[],
): number[][] | undefined {
  const { signalTarget: target, targetScope } = data.compiled;
  if (!target) return undefined;
  const handler = createTarget(target, targetScope);
  const dates = decisionDays(decisions);
  if (handler.observable) {
    const asked = decisions.map(({ period }, at) => ({ date: dates[at], period: parseDay(period) }));
    const { outcomes } = observeTarget(data, target, asked, data.knownBy);
    return assets.map(() => outcomes);
  }
  const own = isPerAssetTarget(target) ? assets : [undefined];
  const columns = own.flatMap((asset) =>
    targetColumns(target).map(
      (name) => [columnKey(name, asset), data.hindsight.column({ kind: 'name', name }, asset)] as const,
    ),
  );
  const { days, values } = handler.outcomes(new FeatureView(new Map(columns), data.knownBy), own);
  return assets.map((_, at) => dates.map((date) => (values.at(at) ?? values[0])[countUpTo(days, date) - 1] ?? NaN));
}

/** Each feature as it was known on each decision date. Where some differ by asset, each asset has a row of its own. */
function tabulateFeatures(data: PointInTimeData, decisions: Decision[]): Table {
  const { compiled } = data;
  const read = new Set(compiled.allSeries);
  const names = [...new Set([...compiled.features.keys(), ...compiled.leafInputs])].filter((name) =>
    compiled.seriesBehind([name]).every((series) => read.has(series)),
  );
  const { signalTarget } = compiled;
  const isByAsset =
    names.some((name) => compiled.isPerAsset(name)) || (signalTarget !== undefined && isPerAssetTarget(signalTarget));
  const assets = isByAsset ? [...compiled.assets] : [undefined];
  if (decisions.length * assets.length * names.length > MOST_FEATURE_CELLS)
    throw new Refusal(
      `the features would take over ${MOST_FEATURE_CELLS / 1e6} million cells. Export fewer dates, with --from and --to`,
    );

  const terms = assets.flatMap((asset) =>
    names.map((name) => ({ expression: { kind: 'name', name } as const, asset })),
  );
  const samples = sampleTerms(data, decisionDays(decisions), terms);
  const targets = readTargets(data, decisions, assets);
  const orNull = (value: number): number | null => (Number.isFinite(value) ? value : null);
  const rows = decisions.flatMap(({ asOf }, row) =>
    assets.map((asset, at) => [
      asOf,
      ...(asset === undefined ? [] : [asset]),
      ...names.map((_, column) => orNull(samples[at * names.length + column].values[row])),
      ...(targets ? [orNull(targets[at][row])] : []),
    ]),
  );
  const keys = ['asOf', ...(isByAsset ? ['asset'] : [])];
  // A feature may have the name of one of the table's own columns.
  const headers = names.map((name) => ([...keys, 'target', 'simulated'].includes(name) ? `features.${name}` : name));
  return { columns: [...keys, ...headers, ...(targets ? ['target'] : [])], rows };
}

function tabulateDays(simulation: Simulation, inDayLots: Simulation | undefined): Table {
  const { excessReturns, closesPerYear } = simulation;
  const dayLots = inDayLots && listDays(inDayLots);
  const rows = listDays(simulation).map((day, row) => ({
    ...day,
    dayLotProfit: dayLots?.[row].profit,
    excessReturn: excessReturns[row],
    closesPerYear,
  }));
  return toTable(rows);
}

/** Scores a backtest's own decisions again, on what was known when it ran, and gives every figure behind that. */
export async function tabulateBacktest(
  walk: WalkForward,
  decisions: Decision[],
  knownBy: Day,
): Promise<BacktestTables> {
  const { data, rule } = await decide(walk, knownBy);
  const scoring = rule.score(decisions);
  const simulation = scoring?.trading?.simulation;
  const simulated = isSimulated(walk);
  const marked = ({ columns, rows }: Table): Table => ({
    columns: [...columns, 'simulated'],
    rows: rows.map((row) => [...row, simulated]),
  });
  return {
    decisions: marked(tabulateDecisions(decisions, scoring)),
    features: marked(tabulateFeatures(data, decisions)),
    trades: simulation && marked(toTable(listTrades(simulation), TRADE_COLUMNS)),
    daily: simulation && marked(tabulateDays(simulation, scoring.trading?.inDayLots?.())),
  };
}
