import { setImmediate } from 'node:timers/promises';
import { Refusal } from '@leadline/domain';
import { expect, it, onTestFinished } from 'vitest';
import { ThreadPool, urgency } from './thread-pool';

it.each([
  [0, ['first', 'urgent', 'second']],
  [1, ['urgent', 'first', 'second']],
])('with %i spare threads, lets urgent work pass routine work', async (spareThreads, expected) => {
  const numerics = new ThreadPool(1, spareThreads);
  onTestFinished(() => numerics.close());
  const order = [];
  const call = (name, until) => numerics.inTurn(async () => order.push(await Promise.resolve(until).then(() => name)));
  const calls = [call('first', setImmediate()), call('second'), urgency.run(true, () => call('urgent'))];
  await Promise.all(calls);
  expect(order).toEqual(expected);
});

it('gives back a refusal from a thread as a refusal, so that it is shown without a stack and not retried', async () => {
  const pool = new ThreadPool(1);
  onTestFinished(() => pool.close());
  const walk = {
    setup: { strategy: { features: { broken: 'lead(X)' } }, assets: [] },
    histories: new Map(),
    segments: [],
  };
  await expect(pool.run('makeDecisions', walk as never)).rejects.toBeInstanceOf(Refusal);
});
