import { startReceiver } from '@leadline/testing';
import { expect, it, onTestFinished } from 'vitest';
import { send } from './send';

it('reaches a private receiver only when its address is listed, by name or by number', async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const event = { id: 'a', sequence: 1, type: 'resume', data: { strategy: 's' } };
  const attempt = async (url, allowed) =>
    (await send({ event, receiver: { url, secrets: ['whsec_c2VjcmV0'] } }, allowed)).attempt;

  for (const url of [receiver.url, receiver.url.replace('127.0.0.1', 'localhost')])
    for (const allowed of [[], ['127.0.0.2/32']])
      expect((await attempt(url, allowed)).error).toContain('is not a public address');
  expect(receiver.received).toEqual([]);
  expect((await attempt(receiver.url, ['127.0.0.0/30'])).status).toBe(204);
});
