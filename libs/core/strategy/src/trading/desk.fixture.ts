import { parseDay } from '@leadline/domain';
import type { History } from '@leadline/series';
import { parse } from 'yaml';
import { PointInTimeData } from '../point-in-time-data';
import { strategySchema } from '../schema';
import { createSignalHandler } from '../signals/registry';
import { byNameOf, historyOf, seriesOf } from '../walk.fixture';
import { listDays, listTrades } from './exhibits';

/** Daily series from lines of a date and values, under a line of names. A dash is a day with no close. */
export function table(text: string): History[] {
  const [names, ...rows] = text
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
  return names.map((name, at) => {
    const present = rows.filter((row) => row[at + 1] !== '-');
    const days = present.map(([date]) => parseDay(date));
    const values = present.map((row) => Number(row[at + 1]));
    return historyOf(seriesOf(name, 'daily', days, values));
  });
}

/** A strategy's signal, which decides on the values given for each date: one number, or one for each asset. */
export async function desk(yaml: string, histories: History[], said: Record<string, number | number[]>, upstream?) {
  const strategy = { name: 'test', ...strategySchema.parse({ features: {}, ...parse(yaml) }) };
  const assets = Array.isArray(strategy.assets) ? strategy.assets : [];
  const data = new PointInTimeData({ strategy, assets }, byNameOf(histories), parseDay('2030-01-01'), upstream);
  const handler = await createSignalHandler({ data });
  const decisions = handler.decide(
    Object.entries(said).map(([date, values]) => ({
      date: parseDay(date),
      period: parseDay(date),
      names: Array.isArray(values) ? assets : [],
      values: [values].flat(),
      bySeed: [],
    })),
  );
  const score = (scored = decisions) => {
    const scoring = handler.score(scored)!;
    const simulation = scoring.trading!.simulation!;
    const trades = listTrades(simulation).map(({ date, contract, asset, kind, lots, price, cost }) =>
      [date, contract ?? asset, kind, round(lots), round(price), round(cost)].join(' '),
    );
    const profits = Object.fromEntries(listDays(simulation).map(({ date, profit }) => [date, round(profit)]));
    return { ...scoring, simulation, trades, profits };
  };
  return { data, decisions, score };
}

export const round = (value: unknown): number => Number(Number(value).toFixed(4)) + 0;
