import { seededRandom } from '@leadline/domain';
import { expect, it } from 'vitest';
import { shuffleLists } from './shuffle';

it('keeps lists whole, and makes each of their orders equally likely', () => {
  const random = seededRandom(1);
  const counts = new Map<string, number>();
  for (let draw = 0; draw < 24_000; draw++) {
    const order = Int32Array.of(0, 1, 2, 3, 4, 5, 6, 7);
    shuffleLists(order, 2, random.integer(2 ** 32));
    counts.set(order.join(''), (counts.get(order.join('')) ?? 0) + 1);
  }
  expect([...counts.keys()].filter((order) => /^(01|23|45|67){4}$/.test(order))).toHaveLength(24);
  const chiSquared = [...counts.values()].reduce((sum, count) => sum + (count - 1000) ** 2 / 1000, 0);
  // The 99.9th percentile for 23 degrees of freedom.
  expect(chiSquared).toBeLessThan(49.7);
});
