import { blockWith, lacksClusterServers, madeUpWorkspace, startClusterServers, TestWorkspace } from '@leadline/testing';
import { expect, onTestFinished, test } from 'vitest';

const shown = (text: string) => blockWith('docs/durability.md', text);

test.skipIf(lacksClusterServers())(
  "the manual's commands back a workspace up, move it to a cluster and publish there",
  async () => {
    const servers = await startClusterServers();
    const pod = new TestWorkspace({ ...servers.env, LEADLINE_THREADS: '1', LEADLINE_CLOCK: '2010-07-02' });
    const [desk, copy] = [0, 1].map(() => new TestWorkspace().write(madeUpWorkspace(126)));
    onTestFinished(async () => {
      await Promise.all([pod, desk, copy].map((workspace) => workspace.remove()));
      await servers.stop();
    });
    const [{ url }, { signals }] = await Promise.all([pod.serve(), desk.json('run', '--as-of', '2010-05-31')]);

    await desk.shell(
      shown('restore desk.gz').replace('leadline restore', `leadline -C ${copy.folder} restore`),
      'rm desk.gz',
    );
    expect((await copy.json('signals')).signals).toHaveLength(signals.length);

    const filledIn = (text: string) =>
      shown(text).replace('https://leadline.example.com', url).replace('KEY=...', 'KEY=$(cat key)');
    const variables = Object.entries(servers.env).map(([name, value]) => `${name}='${value}'`);
    await desk.shell(
      `kubectl() ( while [ "$1" != -- ]; do shift; done; shift; cd ${pod.folder}; ${variables.join(' ')} "$@" )`,
      filledIn('kubectl exec').replace('--role operator', '$& > key'),
      filledIn('apply --dry-run'),
    );
    expect((await pod.json('signals')).signals).toHaveLength(2 * signals.length);
  },
);
