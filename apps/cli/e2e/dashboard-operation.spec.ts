import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { LeadlineClient } from '@leadline/client';
import {
  chromiumPath,
  freePort,
  kill,
  lacks,
  lacksClusterServers,
  madeUpCsv,
  madeUpWorkspace,
  printed,
  startClusterServers,
  TestWorkspace,
} from '@leadline/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { serveDesk, useBrowser } from './dashboard.fixture';

const LIVE = { kind: 'live', strategy: 'odds' };
const BACKTEST = { kind: 'backtest', strategy: 'odds' };

/** A source that answers with a status, or never. */
async function startSource(status?: number) {
  const server = createServer((_, response) => status && response.writeHead(status).end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `source: http\nurl: http://127.0.0.1:${server.address().port}/rates.csv\nretries: 0\n`;
}

describe.skipIf(lacks(chromiumPath()))('the dashboard of a working desk', () => {
  const open = useBrowser();

  it("follows a strategy's state through old dates, a pause and a retraction", async () => {
    const { link, operator, finish } = await serveDesk();
    const { row, panel, visit, expectAccessible } = await open(link);
    const marked = (state) => row('odds').getByText(state, { exact: true }).waitFor();
    await marked('new');
    await finish({ ...LIVE, asOf: '2010-01-31' });
    await marked('expired');
    const { signal } = (await finish(LIVE)).result;
    await marked('current');

    expect(await finish({ ...LIVE, asOf: '1950-01-31' })).toMatchObject({ status: 'failed' });
    await finish({ ...LIVE, asOf: '2010-05-31' });
    await operator.admin.pause('odds', 'under review');
    await row('odds').getByText('under review').waitFor();
    await finish(LIVE);
    await operator.admin.resume('odds');
    await marked('current');
    expect(await row('odds').textContent()).toMatch(/was .* on 2010-01-31/);
    expect(await row('odds').textContent()).not.toMatch(/paused|failed|under review/);
    await visit('odds');
    await panel('Why it moved')
      .getByText(`on ${(await operator.explanation(signal.id)).previousAsOf}`)
      .waitFor();

    await operator.admin.retract(signal.id, 'a bad print');
    await row('odds').getByText('do not act on it: a bad print').waitFor();
    await expectAccessible();
  });

  it('marks a backtest out of date, runs it again, hears of one from elsewhere, and compares them', async () => {
    const { workspace, operatorLink, finish } = await serveDesk();
    const { page, panel, visit, button, expectAccessible } = await open(operatorLink);
    await visit('odds');
    await page.getByText('There is no backtest yet').waitFor();
    await finish(BACKTEST);
    await page.getByText('This backtest is up to date').waitFor();

    workspace.write({ 'data/made-up.csv': madeUpCsv(['WAVE', 'TIDE'], 130) });
    await finish({ kind: 'ingest' });
    await page.getByText('The data has changed since this backtest: TIDE, WAVE').waitFor();
    workspace.edit('strategies/odds.yaml', 'hidden: [4]', 'hidden: [2]');
    await page.reload();
    await page.getByText("The strategy's file has changed").waitFor();
    await button('Run the backtest').click();
    await page.getByText('This backtest is up to date').waitFor();

    await visit('Compare its backtests');
    await panel('Backtests')
      .getByRole('row', { name: /#2 odds.*beside #1 odds/ })
      .waitFor();
    await panel('Overlaid').locator('canvas').waitFor();
    expect(await panel('From #1 odds to #2 odds').textContent()).toMatch(/-.*4.*\+.*2/s);
    await expectAccessible();
  });

  it('shows a backtest that is under way after a reload, and cancels it with a double click', async () => {
    const { operatorLink, operator } = await serveDesk(madeUpWorkspace(129, 'hidden: [64, 64], epochs: 100000'));
    const { page, panel, visit, button, expectAccessible } = await open(operatorLink);
    const { id } = await operator.startRun(BACKTEST);
    await visit('odds');
    await page.reload();
    await page
      .getByRole('status')
      .getByText(/^Running: /)
      .waitFor();
    await visit('Queues');
    await panel('Open tasks')
      .getByRole('row', { name: new RegExp(`${id}.*odds.*% by`) })
      .first()
      .waitFor();
    await expectAccessible();

    await visit('Runs');
    await button('Cancel').hover();
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await button('Retry').waitFor();
      await button('Retry').hover();
    }
    await expectAccessible();
    expect((await operator.runPage({ kind: 'backtest' })).runs).toMatchObject([{ id, status: 'cancelled' }]);
    await button('Retry').click();
    await page.getByRole('row', { name: /running backtest odds/ }).waitFor();
  });

  it('shows a failed load and its cause to readers too, and names a feed that hangs until it times out', async () => {
    const feeds = {
      'feeds/locked.yaml': await startSource(401),
      'feeds/slow.yaml': `${await startSource()}timeoutSeconds: 6\n`,
    };
    const { link, operatorLink, operator } = await serveDesk(feeds);
    const [ours, theirs] = await Promise.all([open(operatorLink), open(link)]);
    await Promise.all([ours.visit('Feeds'), theirs.visit('Runs')]);
    await ours.button('Load the feeds').click();
    await theirs.page.getByRole('row', { name: /running load every feed.*loading the feed slow/ }).waitFor();
    await ours.page
      .getByRole('status')
      .getByText(/locked.*401/)
      .waitFor();
    expect(await ours.page.getByRole('status').textContent()).not.toContain('Done');
    await theirs.page.getByRole('row', { name: /failed load every feed.*401/ }).waitFor();
    await theirs.visit('Feeds');
    await theirs.page.getByRole('row', { name: /locked failed.*401/ }).waitFor();
    await theirs.page.getByRole('row', { name: /slow failed/ }).waitFor();
    expect((await operator.feeds()).at(-1).status.outcome).toMatch(/6 s|6000/);
    await theirs.page.getByText('To see or release what is held').waitFor();
    await theirs.expectAccessible();
  });

  it('shows held values before a release, says why one is refused, and undoes one', async () => {
    const { workspace, operatorLink, operator, finish } = await serveDesk({
      'feeds/port.yaml': 'source: file\npath: data/port.csv\nchecks: { range: { max: 200 } }\n',
      'data/port.csv': 'date,TONNES\n2010-06-01,100\n2010-07-01,101\n2010-08-01,102\n',
    });
    await finish({ kind: 'ingest', feed: 'port' });
    workspace.edit('data/port.csv', /$/, '2010-09-01,999\n');
    const { page, panel, visit, button, expectAccessible } = await open(operatorLink);
    const last = async () => (await operator.series('TONNES')).observations.at(-1).value;
    await visit('Feeds');
    await button('Load the feeds').click();
    await button('Review').click();
    await panel('Held values of TONNES').getByRole('row', { name: '2010-09-01 – 999' }).waitFor();
    await expectAccessible();

    workspace.edit('feeds/port.yaml', /$/, 'simulated: true\n');
    await button('Release').click();
    await page.getByRole('status').getByText('cannot be released').waitFor();
    workspace.edit('feeds/port.yaml', 'simulated: true\n', '');
    await button('Release').click();
    await page.getByText('Nothing is in quarantine').waitFor();
    expect(await last()).toBe(999);

    await page.getByLabel('Show released and dropped entries too').check();
    await button('Undo the release').click();
    await button('Review').waitFor();
    expect(await last()).toBe(102);
  });

  it('refuses a wrong key, and lets no link take the place of a better key', async () => {
    const { url, link, operatorLink } = await serveDesk();
    const { page, button, expectAccessible } = await open(link, { expected: /401/ });
    const role = () => button('Sign out').getAttribute('title');
    await button('Sign out').click();
    await page.getByLabel('API key').fill('wrong');
    await page.keyboard.press('Enter');
    await page.getByText('This key is not valid').waitFor();
    await expectAccessible();
    await page.getByLabel('API key').fill(operatorLink.split('=')[1]);
    await page.keyboard.press('Enter');
    await expect.poll(role).toBe('Signed in as operator');

    for (const other of [`${url}/#key=ll_old`, link]) {
      await page.goto(other);
      await page.waitForResponse(/v1\/runs/);
      expect(await role()).toBe('Signed in as operator');
    }
  });

  it('says when the server is gone, and goes live again after a restore from an earlier backup', async () => {
    const { workspace, server, url, operatorLink, finish } = await serveDesk();
    await workspace.json('backup', 'early.gz');
    await finish(LIVE);
    const { page, row } = await open(operatorLink, { expected: /net::ERR_|400/ });
    await page.getByText('Live', { exact: true }).waitFor();
    await kill(server);
    await page.getByText('The server is out of reach').waitFor();
    await page.getByText('Could not load this').first().waitFor();

    rmSync(join(workspace.folder, '.leadline'), { recursive: true });
    await workspace.json('restore', 'early.gz');
    workspace.spawn(['serve', '--port', new URL(url).port]);
    await page.getByText('Live', { exact: true }).waitFor();
    await row('odds').getByText('No signal yet').waitFor();
  });

  it.skipIf(lacksClusterServers())(
    "shows a cluster's missing worker, streams its signal, and draws the live record",
    async () => {
      const servers = await startClusterServers();
      // The live record goes by the real clock, so this desk's data runs up to the month before last.
      const now = new Date();
      const months = (now.getUTCFullYear() - 2000) * 12 + now.getUTCMonth() - 1;
      const workspace = new TestWorkspace({ ...servers.env, LEADLINE_THREADS: '1' }).write(madeUpWorkspace(months));
      onTestFinished(() => workspace.remove().then(() => servers.stop()));
      workspace.edit('strategies/odds.yaml', '2010-01-01', `${now.getUTCFullYear() - 1}-01-01`);
      const [url, { key }] = [
        `http://127.0.0.1:${await freePort()}`,
        await workspace.json('keys', 'create', '--role', 'operator'),
      ];
      await Promise.all([
        printed(workspace.spawn(['service', 'api', '--port', new URL(url).port]), /"msg":"ready"/),
        ...['ingestion', 'features', 'hmm-trainer', 'ann-trainer'].map((name) => workspace.service(name)),
      ]);
      await workspace.json('ingest');
      const operator = new LeadlineClient({ url, key });
      await operator.startRun(LIVE);

      const { page, panel, visit, button } = await open(`${url}/#key=${key}`);
      await visit('Queues');
      await panel('Stages')
        .getByRole('row', { name: /^publisher 0 1 \d+ s None$/ })
        .waitFor();
      await workspace.service('publisher');
      await page
        .locator('.news')
        .getByText(/^odds as of/)
        .waitFor();
      await visit('Today');
      await visit('odds');
      await button('Run the backtest').click();
      await panel('Live record').getByText('1 signal published on time').waitFor();
    },
  );
});
