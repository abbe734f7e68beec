import { parseDay } from '@leadline/domain';
import { filterRows, mergeRows, type History } from '@leadline/series';
import { describe, expect, it } from 'vitest';
import { economy } from '../economy.fixture';
import { predictSignal } from '../graph/signal-input';
import { byNameOf, simulatedHistories, strategyOf, walkOf } from '../walk.fixture';
import { explain } from './explain';

const REGIME = `
decide: { every: month, from: 2010-01-01 }
features: { a: A - 0, b: B - 0 }
regime: { inputs: [a, b], states: [low, high] }
signal: { type: regime, state: low }`;
const TO = parseDay('2010-06-30');

async function explained(yaml: string, all: History[], to = TO, assets: string[] = []) {
  const histories = byNameOf(all);
  const setup = { strategy: strategyOf(yaml), assets };
  const walk = await walkOf(setup, histories, to);
  const [now, before] = walk.refits
    .flatMap(({ dates, fits }) => dates.map((date) => ({ date, histories, fits })))
    .reverse();
  const explanation = explain(walk, now, before);
  const { value, previousValue, releases, revisionEffect, refitEffect, timeEffect } = explanation;
  const effects = Object.fromEntries(releases.map(({ series, effect }) => [series, effect]));
  const sum = Object.values(effects).reduce(
    (total, effect) => total + effect,
    revisionEffect + refitEffect + timeEffect,
  );
  expect(previousValue! + sum).toBeCloseTo(value, 6);
  return { ...explanation, effects, predictions: predictSignal(walk).made };
}

/** Changes the rows released in the month before the decision. */
const latest = (history: History, change: (value: number) => number): History => ({
  ...history,
  values: history.values.map((value, row) => (history.releases[row] > TO - 30 ? change(value) : value)),
});

describe('explain', () => {
  const [a, b] = economy(3, { depth: 1.5 });

  it('goes from one prediction of the walk to the next, and puts a shock down to its series', async () => {
    const result = await explained(REGIME, [latest(a, () => -4), b]);
    expect([result.previousValue, result.value]).toEqual(result.predictions.slice(-2).map(({ values }) => values[0]));
    expect(result.effects.A).toBeGreaterThan(Math.abs(result.effects.B));
    expect((await explained(REGIME, [latest(a, () => 4), b])).effects.A).toBeLessThan(0);
    expect(result.refitEffect).not.toBe(0);
    expect(result).toMatchObject({ revisionEffect: 0, timeEffect: 0 });
  });

  it('tells a revision from a release, and finds no refit where there was none', async () => {
    const recent = filterRows(a, (row) => a.releases[row] <= TO - 30 && a.releases[row] > TO - 120);
    const revision = { ...recent, releases: recent.releases.map(() => TO - 3), values: recent.values.map(() => -3) };
    const unreleased = (history: History) => filterRows(history, (row) => history.releases[row] <= TO - 30);
    const result = await explained(`${REGIME}\nrefit: { every: year }`, [
      { ...a, ...mergeRows(unreleased(a), revision) },
      { ...b, ...unreleased(b) },
    ]);
    expect(result.releases).toEqual([{ series: 'A', newPeriods: 0, revisedPeriods: 3, effect: 0 }]);
    expect(result.revisionEffect).toBeGreaterThan(0.1);
    expect(result).toMatchObject({ revisionEffect: result.value - result.previousValue!, refitEffect: 0 });
  });

  it('gives nothing to a price that stood still, though it shares a feature with one that moved', async () => {
    const day = parseDay('2010-06-16');
    const histories = simulatedHistories(1).map((history) => {
      const row = history.periods.indexOf(day);
      return history.name === 'CS_SPOT'
        ? { ...history, values: history.values.with(row, history.values[row - 1]) }
        : history;
    });
    const yaml = `
decide: { every: day, from: 2010-06-01 }
features: { basis: CS_FFA_1Q - CS_SPOT }
network: { target: { type: settlement, price: CS_FFA_1Q, spot: CS_SPOT, contract: quarter+1 }, inputs: [basis], epochs: 2, seeds: 1 }
signal: { type: position }`;
    const { effects, value, previousValue } = await explained(yaml, histories, day);
    expect(value).not.toBe(previousValue);
    expect(effects).toEqual({ CS_FFA_1Q: value - previousValue!, CS_SPOT: 0 });
  });
});
