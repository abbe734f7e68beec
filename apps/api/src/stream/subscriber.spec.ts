import { PassThrough } from 'node:stream';
import { expect, it, vi } from 'vitest';
import { EventTail } from './event-tail';
import { Subscriber } from './subscriber';

it('lets a slow reader fall behind the tail and catch up, while a quick one goes on, and drops a stalled one', async () => {
  const log = Array.from({ length: 3000 }, (_, at) => ({
    sequence: 2 * at + 1,
    type: 'resume',
    data: { strategy: 'a' },
  }));
  const tail = new EventTail(
    { after: async (position, limit) => log.filter(({ sequence }) => sequence > position).slice(0, limit) },
    0,
  );
  const [quick, slow, stalled] = [1, 2, 3].map(() => new PassThrough({ highWaterMark: 1000 }));
  const subscribers = [quick, slow, stalled].map((output) => new Subscriber(output, tail, null, 0));
  const readAll = (output) => {
    let text = '';
    output.on('data', (chunk) => (text += chunk));
    return vi.waitFor(
      () => expect(text.match(/(?<=id: )\d+/g)?.map(Number)).toEqual(log.map(({ sequence }) => sequence)),
      20_000,
    );
  };

  const quickRead = readAll(quick);
  while (await tail.advance()) subscribers.forEach((subscriber) => subscriber.wake());
  await quickRead;
  expect(slow.writableLength).toBeLessThan(1100);
  await readAll(slow);

  for (let beat = 0; beat < 4; beat++) subscribers.forEach((subscriber) => subscriber.beat());
  expect([quick.destroyed, slow.destroyed, stalled.destroyed]).toEqual([false, false, true]);
});
