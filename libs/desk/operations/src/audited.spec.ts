import { createLogger, readSettings } from '@leadline/runtime';
import { Store } from '@leadline/store';
import { madeUpWorkspace, TestWorkspace } from '@leadline/testing';
import { Workspace } from '@leadline/workspace';
import { expect, it, onTestFinished, vi } from 'vitest';
import { accountCaller } from './context';
import { perform } from './perform';

it('takes no action whose audit entry cannot be written', async () => {
  const [store, folder] = [await Store.local(), new TestWorkspace().write(madeUpWorkspace(3))];
  onTestFinished(() => store.close().then(() => folder.remove()));
  const context = {
    store,
    workspace: new Workspace(folder.folder),
    dispatcher: { dispatch: vi.fn() },
    settings: readSettings(folder.folder, {}),
    logger: createLogger('silent'),
    caller: accountCaller(),
  };
  const actions = [
    ['POST /v1/strategies/{name}/pause', { name: 'odds' }, { reason: 'a test' }],
    ['POST /v1/keys', {}, { role: 'reader' }],
    ['POST /v1/webhooks', {}, { url: 'https://oms.test/t0ken' }],
    ['POST /v1/runs', {}, { kind: 'ingest' }],
  ];
  const act = ([route, parameters, fields]) => perform({ route, parameters, fields }, context);
  const { pause, event, apiKey, webhook, run, auditEntry } = store.database;
  const counts = () => Promise.all([pause, event, apiKey, webhook, run, auditEntry].map((table) => table.count()));
  const announced = vi.fn();
  store.changes.on('events', announced);

  await store.pglite!.exec('alter table audit_entry add constraint broken check (false)');
  for (const action of actions) await expect(act(action)).rejects.toThrow('broken');
  expect(await counts()).toEqual([0, 0, 0, 0, 0, 0]);
  expect(announced).not.toHaveBeenCalled();

  await store.pglite!.exec('alter table audit_entry drop constraint broken');
  await Promise.all(actions.map(act));
  expect(await counts()).toEqual([1, 1, 1, 1, 1, 4]);
  expect(announced).toHaveBeenCalledOnce();
  expect(JSON.stringify(await store.audit.page({}))).not.toContain('t0ken');
});
