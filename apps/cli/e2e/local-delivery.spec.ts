import { printed, startReceiver, TestWorkspace } from '@leadline/testing';
import { expect, it, onTestFinished } from 'vitest';

it('tries webhooks before a one-shot command exits, guards private addresses, follows, and limits rates', async () => {
  const [workspace, receiver] = await Promise.all([TestWorkspace.example({ LEADLINE_THREADS: '1' }), startReceiver()]);
  onTestFinished(() => workspace.remove().then(receiver.stop));
  const { id } = await workspace.json('webhooks', 'add', receiver.url, '--include-expired');
  const { stderr } = await workspace.run('run', 'us-recession', '--as-of', '1978-01-31');
  expect(stderr).toContain('webhook deliveries not yet made: 1');
  expect(receiver.received).toEqual([]);

  workspace.env.LEADLINE_WEBHOOK_ALLOW = '127.0.0.1';
  await workspace.json('webhooks', 'replay', id);
  expect(receiver.received).toHaveLength(1);

  const server = workspace.spawn(['serve', '--port', '0'], { LEADLINE_RATE_LIMIT: '1' });
  const [, url, key] = await printed(server, /(http:\S+)\/#key=(\S+)\n/);
  const [{ deliveries }] = await Promise.all([
    workspace.json('webhooks', 'log', id),
    printed(workspace.spawn(['signals', '--follow', '--after', '0']), /us-recession as of 1978-01-31 .*EXPIRED/),
  ]);
  expect(deliveries[0].attempts).toMatchObject([
    { error: expect.stringContaining('127.0.0.1 is not a public address') },
    { status: 204 },
  ]);
  const ask = () => fetch(`${url}/v1/signals/latest`, { headers: { authorization: `Bearer ${key}` } });
  const replies = await Promise.all(Array.from({ length: 12 }, ask));
  expect(replies.map(({ status }) => status).sort()).toEqual([...Array(10).fill(200), 429, 429]);
});
