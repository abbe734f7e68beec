import { expect, it } from 'vitest';
import { findBin, quantileEdges } from './scaling';

const binsOf = (values: number[], bins: number) => {
  const edges = quantileEdges(Float64Array.from(values), bins);
  return values.map((value) => findBin(edges, value));
};
const zeros = Array<number>(20).fill(0);

it('cuts distinct values at their quantiles', () => {
  expect(quantileEdges(Float64Array.of(5, 1, 2, 3, 4), 4)).toEqual([2, 3, 4]);
});

it('parts a value that fills most of a column from the rest, whichever side they are on', () => {
  expect(binsOf([...zeros, 1, 2, 3, 4], 3)).toEqual([...zeros, 1, 1, 2, 2]);
  expect(binsOf([...zeros, -1, -2, -3, -4], 3)).toEqual([...zeros.map(() => 2), 1, 1, 0, 0]);
  expect(binsOf([-1, 1, ...zeros], 4)).toEqual([0, 2, ...zeros.map(() => 1)]);
  expect(binsOf(zeros, 4)).toEqual(zeros);
});
