import { setImmediate } from 'node:timers/promises';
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
