import { firstDayOf, parseDay, periodIndex } from '@leadline/domain';
import { quotedPeriod } from '@leadline/series';
import { describe, expect, it } from 'vitest';
import { simulatedFiles } from './files';

const DAILY = 'data/freight/daily.csv';
const MARKETS = 'data/markets/indices.csv';

function read(csv) {
  const [header, ...rows] = csv
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  const columns = header.slice(1).map((name, column) => [name, rows.map((row) => Number(row[column + 1]))]);
  return { dates: rows.map((row) => row[0]), columns: Object.fromEntries(columns) };
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const returnsOf = (prices) => prices.slice(1).map((price, row) => price / prices[row] - 1);

function correlation(xs, ys) {
  const covariance = (as, bs) => mean(as.map((a, row) => a * bs[row])) - mean(as) * mean(bs);
  return covariance(xs, ys) / Math.sqrt(covariance(xs, xs) * covariance(ys, ys));
}

/** Each quote's basis and the return of a long held to settlement. */
function trades(files) {
  const { dates, columns } = read(files[DAILY]);
  const days = dates.map(parseDay);
  const rates = new Map();
  days.forEach((day, row) => {
    const month = periodIndex(day, 'monthly');
    rates.set(month, [...(rates.get(month) ?? []), columns.CS_SPOT[row]]);
  });
  return days.flatMap((day, row) => {
    const months = [0, 1, 2].map((offset) => quotedPeriod(day, { tenor: 'quarterly', ahead: 1 }) * 3 + offset);
    if (!rates.has(months[2])) return [];
    const lengths = months.map((month) => firstDayOf(month + 1, 'monthly') - firstDayOf(month, 'monthly'));
    const settlement = mean(months.map((month, index) => mean(rates.get(month)) * lengths[index])) / mean(lengths);
    const quote = columns.CS_FFA_1Q[row];
    return { basis: Math.log(quote / columns.CS_SPOT[row]), gain: settlement / quote - 1 };
  });
}

function basisCorrelation(all) {
  return correlation(
    all.map(({ basis }) => basis),
    all.map(({ gain }) => gain),
  );
}

function momentumCorrelation(files) {
  const prices = read(files[MARKETS]).columns.SIM_EQUITY_US;
  const monthly = returnsOf(prices.filter((_, row) => row % 21 === 0));
  return correlation(monthly.slice(1), monthly.slice(0, -1));
}

describe('simulatedFiles', () => {
  const files = simulatedFiles();
  const worlds = Array.from({ length: 12 }, (_, seed) => simulatedFiles(100 + seed));

  it('depends on the seed alone', () => {
    expect(simulatedFiles()).toEqual(files);
    expect(worlds[0][DAILY]).not.toBe(files[DAILY]);
  });

  it('fills every cell from 1999 to October 2022', () => {
    const tables = Object.values(files).map(read);
    expect(tables.map(({ dates }) => [dates[0], dates.at(-1)])).toEqual([
      ['1999-01-04', '2022-10-31'],
      ['1999-01-01', '2022-10-01'],
      ['1999-01-04', '2022-10-31'],
    ]);
    const values = tables.flatMap(({ columns }) => Object.values(columns).flat());
    expect(values.every((value) => value >= 0 && value < 1e6)).toBe(true);
    expect(tables[0].dates.filter((date) => date.slice(5) > '12-24')).toEqual([]);
  });

  it('gives returns fat tails, clustered volatility and correlation', () => {
    const { columns } = read(files[MARKETS]);
    const returns = returnsOf(columns.SIM_EQUITY_US);
    const squares = returns.map((value) => value ** 2);
    expect(Math.sqrt(260 * mean(squares))).toBeCloseTo(0.19, 1);
    expect(mean(squares.map((value) => value ** 2)) / mean(squares) ** 2).toBeGreaterThan(5);
    expect(correlation(squares.slice(1), squares.slice(0, -1))).toBeGreaterThan(4 / Math.sqrt(squares.length));
    expect(correlation(returns, returnsOf(columns.SIM_EQUITY_SMALL))).toBeGreaterThan(0.8);
    expect(correlation(returns, returnsOf(columns.SIM_BOND_BROAD))).toBeLessThan(0);
  });

  it('leaves nothing to find by default', () => {
    const all = worlds.flatMap(trades);
    expect(Math.abs(mean(all.map(({ gain }) => gain)))).toBeLessThan(0.04);
    expect(Math.abs(basisCorrelation(all))).toBeLessThan(0.06);
    expect(Math.abs(mean(worlds.map(momentumCorrelation)))).toBeLessThan(0.05);
  });

  it('plants each signal in its own file, with either sign', () => {
    const mispriced = simulatedFiles(undefined, { ffaMispricing: 0.6 });
    expect(basisCorrelation(trades(mispriced))).toBeGreaterThan(0.3);
    expect(basisCorrelation(trades(simulatedFiles(undefined, { ffaMispricing: -0.6 })))).toBeLessThan(-0.3);
    expect(mispriced[MARKETS]).toBe(files[MARKETS]);

    const trending = simulatedFiles(undefined, { momentum: 0.6 });
    expect(momentumCorrelation(trending)).toBeGreaterThan(0.3);
    expect(trending[DAILY]).toBe(files[DAILY]);
  });
});
