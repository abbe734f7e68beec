import { isRefusal } from '@leadline/domain';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { load, months, source } from '../histories.fixture';
import { FUNCTIONS, OPERATORS } from './functions';
import { namesIn, parseExpression } from './parse';
import { Snapshot } from './snapshot';

it('lists the series that an expression reads', () => {
  expect(namesIn(parseExpression('logdiff(RSAFS / "CPI, all items", 3)'))).toEqual(['RSAFS', 'CPI, all items']);
});

it.each([
  ['lag(X, -1)', 'would read the future'],
  ['lead(X, 1)', 'No function reads later periods'],
  ['logdif(X)', 'Did you mean "logdiff"?'],
  ['rolling_mean(X)', 'write it as rolling_mean(x, periods)'],
  ['lag(X, Y)', 'write it as lag(x, periods)'],
  ['lag(X, 1.5)', 'whole number'],
  ['X ^ 2', 'a power is written **'],
  ['log(X', 'Expected )'],
  ['1 + 2', 'reads no series'],
  ['Adj Close', 'Quote a series'],
  ['logdiff(Adj Close, 3)', 'Quote a series'],
  ['X.constructor', 'Quote a series'],
  ['constructor(X)', 'unknown function'],
  [`${'-'.repeat(500)}X`, 'nested more than 100 deep'],
])('refuses %s', (text, message) => {
  expect(() => parseExpression(text)).toThrow(message);
});

it('evaluates or refuses any text, and never crashes', () => {
  const histories = new Map([['X', load(undefined, source('monthly', months('2020-01', [1, 0, -3, 4]))).history]]);
  const calls = [...FUNCTIONS.keys(), 'cross_mean', 'cross_rank'].map((name) => `${name}(`);
  const token = fc.oneof(
    fc.constantFrom('X', 'X', 'Y', '"X"', '1', '-2', '1e999', '(', ')', ')', ',', '?', ':', '[', 'this', 'null'),
    fc.constantFrom(...OPERATORS.keys(), ...calls),
    fc.string({ maxLength: 2 }),
  );
  let evaluated = 0;
  const property = fc.property(fc.array(token, { maxLength: 7 }), (tokens) => {
    try {
      const { values } = new Snapshot(histories, { features: new Map(), assets: [] }, 20_000).column(
        parseExpression(tokens.join('')),
      );
      evaluated++;
      return values.every(Number.isFinite);
    } catch (error) {
      return isRefusal(error);
    }
  });
  fc.assert(property, { numRuns: 20_000 });
  expect(evaluated).toBeGreaterThan(500);
});
