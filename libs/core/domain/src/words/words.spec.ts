import { describe, expect, it } from 'vitest';
import type { Decision, EdgeTest } from '../signal';
import { describeCall, describeDecision, summariseSignal } from './index';

const dates = { asOf: '2024-03-31', period: '2024-04-01' };
const adviceFor = (decision: object, topic?) => describeDecision({ ...dates, ...decision } as Decision, topic).advice;

describe('a decision in words', () => {
  it('says what a probability is of, and for which period', () => {
    const regime = { type: 'regime', state: 'expansion', probabilities: { recession: 0.001, expansion: 0.999 } };
    expect(adviceFor(regime, { subject: 'recession', frequency: 'monthly' })).toBe(
      'Treat the regime as expansion (under 1% chance of recession in April 2024)',
    );
    expect(
      adviceFor({ type: 'forecast', probability: 0.614 }, { subject: 'slow growth', frequency: 'quarterly' }),
    ).toBe('Put 61% on slow growth in 2024-Q2');
    expect(
      adviceFor(
        { type: 'allocation', stance: 'defensive', probability: 0.7, weights: { A: 0.001, B: 0.6, cash: 0.399 } },
        { subject: 'weak', frequency: 'daily' },
      ),
    ).toBe('Hold the defensive portfolio (60% B, 40% cash; 70% chance of weak on 2024-04-01)');
  });

  it('words a stored signal that has no topic', () => {
    expect(describeCall({ ...dates, type: 'regime', state: 'a', probabilities: { a: 0.8, b: 0.2 } })).toBe(
      'a (80% chance of a in the period from 2024-04-01)',
    );
  });

  it('names no first or last among equals', () => {
    expect(adviceFor({ type: 'ranking', ranks: { A: 1, B: 1, C: 1 } })).toBe('Treat all 3 assets as equal');
    expect(adviceFor({ type: 'ranking', ranks: { A: 3, B: 1, C: 1 } })).toBe('Rank B, C joint first and A last of 3');
  });
});

it('sums a signal up with its units, the reason for its verdict and its profit test', () => {
  const position: Decision = {
    ...dates,
    type: 'position',
    side: 'long',
    contract: '2024-Q2',
    price: 19996,
    expectedProfit: 45210.4,
  };
  const profit = { profitable: true, significant: true, t: 5.04, pValue: 0 };
  const record = { metric: 'profit', value: 1450.2, baseline: 'always long', baselineValue: 1320, profit } as EdgeTest;
  expect(
    summariseSignal(position, {
      validUntil: '2024-04-01',
      edge: 'unproven',
      edgeReason: 'no better',
      record,
      simulated: true,
    }),
  ).toBe(
    'SIMULATED DATA: Go long 2024-Q2 at 19,996 USD a day (expected profit 45,210 USD a lot) until 2024-04-01; ' +
      'it has no proven edge, as it is no better than its best baseline (profit 1,450 USD a day-lot against 1,320 for "always long"), ' +
      'and its profit after costs is significant (t 5.0).',
  );
});
