import { expect, it } from 'vitest';
import { applyHysteresis } from './hysteresis';

const FREIGHT = {
  enter: [
    { above: 0.9, for: 2 },
    { above: 0.95, for: 1 },
  ],
  exit: [
    { below: 0.1, for: 2 },
    { below: 0.05, for: 1 },
  ],
};
const PIGER = { enter: [{ above: 0.8, for: 3 }], exit: [{ below: 0.2, for: 3 }] };

const calls = (rule: typeof FREIGHT, probabilities: number[], periods = [...probabilities.keys()]) =>
  applyHysteresis(
    rule,
    probabilities.map((probability, at) => ({ period: periods[at], probability })),
  )
    .map(Number)
    .join('');

it("follows the freight study's two months at 0.9, or one at 0.95", () => {
  expect(calls(FREIGHT, [0.92, 0.5, 0.92, 0.92, 0.5, 0.08, 0.08, 0.96, 0.04])).toBe('000111010');
});

it("follows Piger's three months at 0.8 and 0.2", () => {
  expect(calls(PIGER, [0.99, 0.99, 0.7, 0.9, 0.9, 0.9, 0.1, 0.1, 0.1])).toBe('000001110');
});

it('counts distinct periods, not decisions', () => {
  expect(calls(FREIGHT, [0.92, 0.92, 0.92, 0.92], [1, 1, 1, 2])).toBe('0001');
  expect(calls(FREIGHT, [0.92, 0.5, 0.92], [1, 1, 2])).toBe('000');
});
