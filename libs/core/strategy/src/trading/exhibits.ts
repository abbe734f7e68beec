import { formatDay, instantOf, type Exhibit } from '@leadline/domain';
import { correlate, createMarket, simulate, type Simulation, type Trade } from '@leadline/evaluation';

const CHART_POINTS = 600;
/** A chart or a table of more assets than this cannot be read, so the largest stand for the rest. */
const ASSETS_SHOWN = 20;

function isCharted(row: number, rows: number): boolean {
  return (rows - 1 - row) % Math.ceil(rows / CHART_POINTS) === 0;
}

/** Wealth from 1, thinned for a chart. The simulations must share their days. */
export function equityExhibit(simulations: Record<string, Simulation>): Exhibit {
  const entries = Object.entries(simulations);
  const [[, { days }]] = entries;
  return [...days.keys()]
    .filter((row) => isCharted(row, days.length))
    .map((row) => ({
      date: formatDay(days[row]),
      ...Object.fromEntries(entries.map(([name, { wealth }]) => [name, wealth[row]])),
    }));
}

/** What a desk looks at in any record that trades. `docs/trading.md` lists the columns. */
export function tradingExhibits(simulation: Simulation): Record<string, Exhibit> {
  const { positions, largest } = tracePositions(simulation);
  return {
    daily: listDays(simulation),
    positions,
    profitByYear: listYears(simulation),
    profitByLeg: listLegs(simulation),
    correlations: listCorrelations(simulation, largest),
  };
}

function startingCapital({ inputs: [, , { capital = 1 }] }: Simulation): number {
  return capital;
}

/** A row for every close. */
export function listDays(simulation: Simulation): Exhibit {
  const { days, returns, wealth, traded, costs } = simulation;
  const capital = startingCapital(simulation);
  let peak = 1;
  return Array.from(days, (day, row) => {
    const before = (wealth[row - 1] ?? 1) * capital;
    peak = Math.max(peak, wealth[row]);
    return {
      date: formatDay(day),
      return: returns[row],
      wealth: wealth[row],
      drawdown: 1 - wealth[row] / peak,
      profit: returns[row] * before,
      traded: traded[row] * before,
      costs: costs[row] * before,
    };
  });
}

/** A row for every purchase, sale and settlement. */
export function listTrades({ inputs: [market, targets, settings] }: Simulation): Exhibit {
  const rows: Exhibit = [];
  let [lastDay, date] = [NaN, ''];
  const onTrade = ({ day, asset, contract, ...figures }: Trade): void => {
    if (day !== lastDay) [lastDay, date] = [day, formatDay(day)];
    rows.push({ date, asset: market.assets[asset].name, contract: contract ?? null, ...figures });
  };
  simulate(market, targets, { ...settings, onTrade });
  return rows;
}

function listYears(simulation: Simulation): Exhibit {
  const { days, wealth } = simulation;
  const closingWealth = new Map(Array.from(days, (day, row) => [instantOf(day).getUTCFullYear(), wealth[row]]));
  let opening = 1;
  return [...closingWealth].map(([year, closing]) => {
    const row = { year, return: closing / opening - 1 || 0, profit: (closing - opening) * startingCapital(simulation) };
    opening = closing;
    return row;
  });
}

function listLegs(simulation: Simulation): Exhibit {
  const [{ assets }] = simulation.inputs;
  return assets
    .map(({ name, contract, rolls }, at) => ({
      asset: name,
      // An asset that rolls into other contracts is one leg, whichever of them it holds.
      contract: rolls?.some((roll) => roll.contract !== undefined) ? null : (contract ?? null),
      return: simulation.profits[at],
      profit: simulation.profits[at] * startingCapital(simulation),
    }))
    .filter(({ profit }) => profit !== 0);
}

/** Each asset's share of wealth, or its lots where the targets count those, thinned for a chart. */
function tracePositions({ days, inputs: [market, targets, settings] }: Simulation): {
  positions: Exhibit;
  largest: number[];
} {
  const rows: { day: number; weights: Float64Array }[] = [];
  const sizes = new Float64Array(market.assets.length);
  let row = 0;
  const onClose = (day: number, values: Float64Array, wealth: number): void => {
    if (!isCharted(row++, days.length)) return;
    const weights = values.map((value) => (settings.unit === 'lots' ? Math.sign(value) : value / wealth));
    weights.forEach((weight, asset) => (sizes[asset] += Math.abs(weight)));
    rows.push({ day, weights });
  };
  simulate(market, targets, { ...settings, onClose });
  const names = market.assets.map(({ name }) => name);
  const largest = [...new Set(names)]
    .map((name) => names.indexOf(name))
    .sort((a, b) => sizes[b] - sizes[a])
    .slice(0, ASSETS_SHOWN)
    .sort((a, b) => a - b);
  const positions = rows.map(({ day, weights }) => {
    const shown = new Map(largest.map((asset) => [names[asset], 0]));
    weights.forEach((weight, asset) => {
      const sum = shown.get(names[asset]);
      if (sum !== undefined) shown.set(names[asset], sum + weight);
    });
    return { date: formatDay(day), ...Object.fromEntries(shown) };
  });
  return { positions, largest };
}

/** Of the assets' own daily returns, over the simulation's days. One row for each ordered pair. */
function listCorrelations({ days, inputs: [market] }: Simulation, shown: number[]): Exhibit {
  if (shown.length < 2) return [];
  const small = createMarket(
    shown.map((asset) => market.assets[asset]),
    { until: days[days.length - 1] },
  );
  const returns = shown.map((asset) => {
    const exposures = shown.map((other) => Number(other === asset));
    return simulate(small, [{ from: days[0], exposures }], { costBasisPoints: 0 }).returns;
  });
  return shown.flatMap((asset, row) =>
    shown.map((other, column) => ({
      asset: market.assets[asset].name,
      other: market.assets[other].name,
      correlation: correlate(returns[row], returns[column]),
    })),
  );
}
