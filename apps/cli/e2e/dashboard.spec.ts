import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { LeadlineClient } from '@leadline/client';
import {
  accessibilityFaults,
  chromiumPath,
  kill,
  lacks,
  printed,
  startBrowser,
  TestWorkspace,
} from '@leadline/testing';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';

const MARKUP = '</script><img src=x onerror=alert(1)>{a|b}';
const STARTS = {
  'us-recession': '2019-06-01',
  'gdp-nowcast': '2021-01-01',
  'gdp-allocation': '2021-06-01',
  'capesize-ffa': '2022-01-01',
  'index-ranking': '2022-06-01',
};
const PICTURES = {
  'us-recession': ['Probability of recession', 'Calibration'],
  'gdp-nowcast': ['Forecasts and outcomes', 'Calibration', 'Loss curves'],
  'gdp-allocation': ['Equity against the baselines', 'Weights through time', 'Efficient frontier', 'Loss curves'],
  'capesize-ffa': ['Predicted against realised profit', 'Equity against the baselines', 'Loss curves'],
  'index-ranking': ['Rank heat map', 'Accuracy by index', 'Equity against the baselines', 'Loss curves'],
};

describe.skipIf(lacks(chromiumPath()))('the dashboard', () => {
  let workspace: TestWorkspace, browser: Browser, page: Page, operator: LeadlineClient, server;
  let url: string, operatorKey: string;
  const trouble: string[] = [];

  const panel = (name: string) => page.getByRole('region', { name, exact: true });
  const row = (name: string) => page.getByRole('article', { name });
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const visit = (name: string) => page.getByRole('link', { name, exact: true }).first().click();
  const expectAccessible = async () => {
    await page.waitForFunction(() => !document.querySelector('.loading'));
    expect(await accessibilityFaults(page)).toEqual([]);
  };

  beforeAll(async () => {
    workspace = await TestWorkspace.example();
    for (const [name, from] of Object.entries(STARTS))
      workspace.edit(`strategies/${name}.yaml`, /from: [\d-]+/, `from: ${from}`);
    for (const name of ['demand', 'industry', 'supply'])
      rmSync(join(workspace.folder, `strategies/freight-${name}.yaml`));
    workspace
      .edit('strategies/index-ranking.yaml', /epochs: \d+/, 'epochs: 2')
      .edit('strategies/index-ranking.yaml', /seeds: \d+/, 'seeds: 1')
      .edit('strategies/capesize-ffa.yaml', /seeds: \d+/, 'seeds: 1')
      .edit('strategies/capesize-ffa.yaml', /epochs: \d+/, 'epochs: 10')
      .edit('strategies/capesize-ffa.yaml', /.*inputs: combinations.*\n/, '')
      .edit('strategies/capesize-ffa.yaml', 'evaluate:', `evaluate:\n  baselines: { "${MARKUP}": basis }`)
      .edit('strategies/capesize-ffa.yaml', /description: .*/, `description: "${MARKUP}"`);

    workspace.write({
      'feeds/revised.yaml': 'source: file\npath: data/revised.csv\nchecks: { range: { max: 200 } }\n',
      'data/revised.csv':
        'date,released,TONNES\n2020-03-01,2020-04-10,100\n2020-04-01,2020-05-10,101\n2020-05-01,2020-06-10,102\n2020-05-01,2020-07-10,104\n',
    });

    server = workspace.spawn(['demo', '-C', workspace.folder, '--port', '0']);
    const [, link, origin] = await printed(server, /((http:\S+)\/#key=\S+)\n[^]*The dashboard is complete/);
    url = origin;
    operatorKey = (await workspace.json('keys', 'create', '--role', 'operator')).key;
    operator = new LeadlineClient({ url, key: operatorKey });

    browser = await startBrowser();
    page = await browser.newPage({ viewport: { width: 1366, height: 800 } });
    page.setDefaultTimeout(60_000);
    page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('request', (request) => {
      if (![url, 'data:', 'file:'].some((own) => request.url().startsWith(own))) trouble.push(request.url());
    });
    await page.goto(link);
  }, 400_000);

  afterEach(() => expect(trouble.splice(0)).toEqual([]));

  afterAll(async () => {
    await browser?.close();
    await workspace?.remove();
  });

  it("signs in by the printed link, and shows today's signals", async () => {
    await page.getByText('Live', { exact: true }).waitFor();
    expect(page.url()).toBe(`${url}/#/today`);
    const [signal] = await operator.latestSignals('us-recession');
    expect(await row('us-recession').textContent()).toMatch(
      new RegExp(`current.*${signal.state}.*${signal.asOf}.*days ago.*${signal.validUntil}.*${signal.edge}`),
    );
    expect(await row('us-recession').textContent()).not.toContain('simulated');
    expect(await row('capesize-ffa').textContent()).toContain(`simulated${MARKUP}`);
    expect(await row('freight-recession').textContent()).toMatch(/waiting.*IPMANSICS/);
    await expectAccessible();
  });

  it.each(Object.entries(PICTURES))('draws the record of %s', async (name, pictures) => {
    await visit(name);
    await page.getByRole('heading', { name, level: 1 }).waitFor();
    for (const title of pictures) await panel(title).locator('canvas').first().waitFor();
    const { baselines } = await operator.backtest(name);
    expect(await panel('Scores beside baselines').getByRole('rowheader').allTextContents()).toEqual([
      'This strategy',
      ...Object.keys(baselines),
    ]);
    await panel('Why it moved').getByText('New parameters').waitFor();
    await expectAccessible();
  });

  it('lists the episodes and transitions, and gives the keyboard the values of a chart', async () => {
    await visit('us-recession');
    expect(await panel('Episodes').textContent()).toContain('2020-02');
    expect(await panel('Transition matrix').textContent()).toContain('To recession');
    await panel('Probability of recession').getByText('Values').press('Enter');
    await panel('Probability of recession').getByRole('rowheader', { name: '2020-04-01' }).waitFor();
  });

  it("keeps a user's text as text in a tooltip, and shows a comparison of settings or how to get one", async () => {
    await visit('index-ranking');
    expect(await panel('Settings compared').textContent()).toContain('leadline backtest index-ranking --search');
    await visit('capesize-ffa');
    await panel('Topology comparison').getByText('topology: 4').waitFor();
    await panel('Equity against the baselines').getByRole('img').hover();
    await page.locator('.tooltip').getByText(MARKUP).waitFor();
    expect(await page.locator('img').count()).toBe(0);
  });

  it('hears of a pause, a retraction and an expired signal as they happen', async () => {
    await visit('Today');
    await operator.admin.pause('gdp-nowcast', 'under review');
    await row('gdp-nowcast').getByText('under review').waitFor({ timeout: 20_000 });
    await operator.admin.retract((await operator.latestSignals('gdp-allocation'))[0].id, 'a bad print');
    await row('gdp-allocation').getByText('do not act on it: a bad print').waitFor({ timeout: 20_000 });
    workspace
      .edit('strategies/freight-recession.yaml', 'IPMANSICS', 'INDPRO')
      .edit('strategies/freight-recession.yaml', 'HTRUCKSSAAR', 'HOUST');
    await operator.startRun({ kind: 'live', strategy: 'freight-recession', asOf: '1980-03-31' });
    await row('freight-recession').getByText('expired', { exact: true }).waitFor();
    await button('Use the dark theme').click();
    await expectAccessible();
  });

  it('shows a series as it was known, with its revisions', async () => {
    await visit('Series');
    await visit('TONNES');
    await panel('TONNES').getByLabel('As of', { exact: true }).fill('2020-06-30');
    await panel('Revisions').getByRole('row', { name: '2020-05-01 102 104 +2' }).waitFor();
    await page.getByRole('slider').press('ArrowLeft');
    await button('as known on 2020-06-29').waitFor();
    await expectAccessible();
  });

  it('signs out, refuses a wrong key, and signs in an operator', async () => {
    await button('Sign out').click();
    await page.getByLabel('API key').fill('wrong');
    await page.keyboard.press('Enter');
    await page.getByText('This key is not valid').waitFor();
    await expectAccessible();
    await page.getByLabel('API key').fill(operatorKey);
    await page.keyboard.press('Enter');
    await button('Sign out').waitFor();
    expect(trouble.splice(0).filter((line) => !line.includes('401'))).toEqual([]);
  });

  it('loads the feeds, and releases a vintage from quarantine', async () => {
    workspace.edit('data/revised.csv', /$/, '2020-06-01,2020-08-10,999\n');
    await visit('Feeds');
    await button('Load the feeds').click();
    await panel('Quarantine').getByRole('link', { name: 'TONNES' }).waitFor();
    await expectAccessible();
    await button('Release').click();
    await page.getByText('Nothing is in quarantine').waitFor();
    expect((await operator.series('TONNES')).observations.at(-1).value).toBe(999);
  });

  it('cancels and retries runs', async () => {
    workspace.edit('strategies/index-ranking.yaml', 'epochs: 2', 'epochs: 500');
    const { id } = await operator.startRun({ kind: 'backtest', strategy: 'index-ranking' });
    await visit('Queues');
    await panel('Open tasks')
      .getByRole('row', { name: new RegExp(`${id}.*index-ranking.*% by`) })
      .first()
      .waitFor();
    await expectAccessible();
    await visit('Runs');
    await button('Cancel').click();
    await page.getByText('cancelled', { exact: true }).waitFor();
    expect((await operator.run(id)).status).toBe('cancelled');
    workspace.edit('strategies/freight-recession.yaml', 'HOUST', 'HTRUCKSSAAR');
    const waiting = page.getByRole('row', { name: /waiting.*freight-recession/ });
    await waiting.getByRole('button', { name: 'Retry' }).click();
    await waiting.nth(1).waitFor();
    await expectAccessible();
  });

  it('replaces an outdated backtest, and runs a search', async () => {
    workspace.edit('strategies/capesize-ffa.yaml', 'costBasisPoints: 10', 'costBasisPoints: 20');
    await visit('capesize-ffa');
    await button('Run the backtest').click();
    await page.getByText('has changed since this backtest').waitFor({ state: 'detached' });
    await visit('gdp-allocation');
    await button('Run the search').click();
    await panel('Settings compared').getByText('hidden: [15]').waitFor();
  });

  it('fits a phone', async () => {
    await page.setViewportSize({ width: 375, height: 700 });
    for (const name of ['Today', 'us-recession', 'Series', 'Feeds', 'Runs', 'Queues']) {
      await visit(name);
      await page.getByRole('heading', { name, level: 1 }).waitFor();
      await page.waitForFunction(() => !document.querySelector('.loading'));
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(375);
    }
  });

  it('says when the server is gone, and shows a report without it', async () => {
    await workspace.json('backtest', 'capesize-ffa', '--report', 'report.html');
    await kill(server);
    await page.getByText('The server is out of reach').waitFor();
    await page.getByText('Could not load this').waitFor();
    await page.goto(pathToFileURL(join(workspace.folder, 'report.html')).href);
    await panel('Predicted against realised profit').locator('canvas').first().waitFor();
    expect(await panel('Scores beside baselines').textContent()).toContain(MARKUP);
    await expectAccessible();
    expect(trouble.splice(0).filter((line) => !line.includes('net::ERR_'))).toEqual([]);
  });
});
