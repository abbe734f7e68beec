import { describe, expect, it } from 'vitest';
import { expectedDurations, forecast, stationaryChain } from './chain';
import { expectClose } from './close.fixture';

const chain = stationaryChain([
  [0.75, 0.25],
  [0.1, 0.9],
]);

describe('a two-state chain', () => {
  it('has the known long-run shares and durations', () => {
    expectClose(chain.initial, [2 / 7, 5 / 7], 1e-15);
    expectClose(expectedDurations(chain), [4, 10], 1e-14);
  });

  it.each([0, 1, 2, 13, 1e12])('forgets its state geometrically over %i steps', (steps) => {
    const low = 2 / 7 + (5 / 7) * 0.65 ** steps;
    expectClose(forecast(chain, [1, 0], steps), [low, 1 - low], 1e-14);
  });

  it('refuses to forecast from a whole history, or backwards', () => {
    expect(() => forecast(chain, [1, 0, 1, 0], 1)).toThrow(/one row of 2 probabilities/);
    expect(() => forecast(chain, [1, 0], -1)).toThrow(/-1 steps/);
  });
});
