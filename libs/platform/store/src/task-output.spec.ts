import { expect, it } from 'vitest';
import { decodeOutput, encodeOutput } from './task-output';

it('compresses only the large fields of a result, and gives all of it back', () => {
  const output = {
    scores: { sharpe: 0.5 },
    gone: undefined,
    decisions: new Array(1000).fill('é'.repeat(5000)),
    live: null,
  };
  const text = encodeOutput(output)!;
  expect(text.length).toBeLessThan(100_000);
  expect(JSON.parse(text).scores).toEqual(output.scores);
  expect(decodeOutput(text)).toEqual(output);
});
