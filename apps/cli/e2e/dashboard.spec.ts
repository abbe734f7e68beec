import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { LeadlineClient } from '@leadline/client';
import { chromiumPath, lacks, printed, TestWorkspace } from '@leadline/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { useBrowser } from './dashboard.fixture';

const MARKUP = '</script><img src=x onerror=alert(1)>{a|b}';
const STARTS = {
  'us-recession': '2019-06-01',
  'gdp-nowcast': '2021-01-01',
  'gdp-allocation': '2021-06-01',
  'capesize-ffa': '2022-01-01',
  'index-ranking': '2022-06-01',
  'capesize-spot': '2021-01-01',
  'ffa-trend': '2021-01-01',
};
const PICTURES = {
  'capesize-spot': ['Estimates of CS_SPOT'],
  'ffa-trend': ['Equity against the baselines', 'Positions', 'Daily profit', 'Drawdown'],
  'us-recession': ['Probability of recession', 'Calibration'],
  'gdp-nowcast': ['Forecasts and outcomes', 'Calibration', 'Loss curves'],
  'gdp-allocation': ['Equity against the baselines', 'Weights through time', 'Efficient frontier', 'Loss curves'],
  'capesize-ffa': ['Predicted against realised profit', 'Equity against the baselines', 'Loss curves'],
  'index-ranking': ['Rank heat map', 'Accuracy by index', 'Equity against the baselines', 'Loss curves'],
};

describe.skipIf(lacks(chromiumPath()))("the demo's dashboard", () => {
  const open = useBrowser();
  let workspace: TestWorkspace, operator: LeadlineClient, link: string, url: string, operatorKey: string;

  beforeAll(async () => {
    workspace = await TestWorkspace.example();
    for (const [name, from] of Object.entries(STARTS))
      workspace.edit(`strategies/${name}.yaml`, /from: [\d-]+/, `from: ${from}`);
    for (const name of ['book', 'freight-demand', 'freight-industry', 'us-recession-blend', 'us-recession-nowcast'])
      rmSync(join(workspace.folder, `strategies/${name}.yaml`));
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

    const server = workspace.spawn(['demo', '-C', workspace.folder, '--port', '0']);
    [, link, url] = await printed(server, /((http:\S+)\/#key=\S+)\n[^]*The dashboard is complete/);
    operatorKey = (await workspace.json('keys', 'create', '--role', 'operator')).key;
    operator = new LeadlineClient({ url, key: operatorKey });
  }, 400_000);
  afterAll(() => workspace?.remove());

  it("signs in by the printed link, and shows today's signals, their history and what is due", async () => {
    const { page, row, panel, button, expectAccessible } = await open(link);
    await page.getByText('Live', { exact: true }).waitFor();
    expect(page.url()).toBe(`${url}/#/today`);
    const [signal] = await operator.latestSignals('us-recession');
    await row('us-recession').getByRole('img', { name: 'Chart: probability since 2019-06' }).waitFor();
    expect(await row('us-recession').textContent()).toMatch(
      new RegExp(
        `current.*${signal.state}.*First signal.*${signal.asOf}.*days ago.*${signal.validUntil}.*${signal.edge}`,
      ),
    );
    expect(await row('us-recession').textContent()).not.toContain('simulated');
    expect(await row('capesize-ffa').textContent()).toContain(`simulated${MARKUP}`);
    expect(await row('freight-recession, freight-supply').textContent()).toMatch(/waiting.*IPMANSICS/);
    await panel('Due next')
      .getByRole('row', { name: /PAYEMS.*2022-11-07.*us-recession/ })
      .waitFor();
    await expectAccessible();
    await button('Use the dark theme').click();
    await expectAccessible();
  });

  it.each(Object.entries(PICTURES))('draws the record of %s', async (name, pictures) => {
    const { panel, visit, expectAccessible } = await open(link);
    await visit(name);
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
    const { panel, visit } = await open(link);
    await visit('us-recession');
    expect(await panel('Episodes').textContent()).toContain('2020-02');
    expect(await panel('Transition matrix').textContent()).toContain('To recession');
    await panel('Probability of recession').getByText('Values').press('Enter');
    await panel('Probability of recession').getByRole('rowheader', { name: '2020-04-01' }).waitFor();
  });

  it('says what the signal would be after a release', async () => {
    const { panel, visit, button } = await open(link);
    await visit('us-recession');
    await panel('What if').getByLabel('PAYEMS').fill('140000');
    await panel('What if').getByLabel('INDPRO').fill('90');
    await button('Work it out').click();
    await panel('What if')
      .getByRole('row', { name: /On all that is known.*as expansion/ })
      .waitFor();
    await panel('What if')
      .getByRole('row', { name: /If .*PAYEMS is 140,000 in October 2022.*chance of recession/ })
      .waitFor();
  });

  it("keeps a user's text as text in a tooltip, and shows a comparison of settings or how to get one", async () => {
    const { page, panel, visit } = await open(link);
    await visit('index-ranking');
    await panel('Settings compared').getByText('leadline keys create --role operator').waitFor();
    expect(await panel('Settings compared').textContent()).toContain('leadline backtest index-ranking --search');
    await visit('capesize-ffa');
    await panel('Topology comparison').getByText('topology: 4').waitFor();
    await panel('Equity against the baselines').getByRole('img').hover();
    await page.locator('.tooltip').getByText(MARKUP).waitFor();
    expect(await page.locator('img').count()).toBe(0);
  });

  it("downloads a backtest's trades", async () => {
    const { page, visit, button } = await open(link);
    await visit('gdp-allocation');
    const [download] = await Promise.all([page.waitForEvent('download'), button('trades.csv').click()]);
    expect(download.suggestedFilename()).toBe('gdp-allocation-trades.csv');
    expect(readFileSync(await download.path(), 'utf8')).toMatch(/date,asset.*\r\n2021-07-01,SIM_/);
  });

  it('runs a search', async () => {
    const { panel, visit, button } = await open(`${url}/#key=${operatorKey}`);
    await visit('gdp-allocation');
    await button('Run the search').click();
    await panel('Settings compared').getByText('hidden: [15]').waitFor();
  });

  it('shows a series as it was known, with its revisions, and keeps the date through a reload', async () => {
    const { page, panel, visit, button, expectAccessible } = await open(link);
    await visit('Series');
    await visit('TONNES');
    await panel('TONNES').getByLabel('As of', { exact: true }).fill('2020-06-30');
    await panel('Revisions').getByRole('row', { name: '2020-05-01 102 104 +2' }).waitFor();
    await page.getByRole('slider').press('ArrowLeft');
    await button('as known on 2020-06-29').waitFor();
    await expectAccessible();
    await page.reload();
    await button('as known on 2020-06-29').waitFor();
  });

  it("shows an early date's own values in the short ranges, marks estimated dates, and says where a table stops", async () => {
    const { page, panel, button } = await open(link);
    await page.getByText('Live', { exact: true }).waitFor();
    await page.goto(`${url}/#/series?name=INDPRO&asOf=1960-06-30`);
    await panel('Releases')
      .getByRole('row', { name: /^1960-05-01 .* 1960-06-17 estimated$/ })
      .waitFor();
    await panel('Releases').getByText('Showing 200 of 497 rows').waitFor();
    await button('Show more').click();
    await panel('Releases').getByRole('rowheader', { name: '1919-01-01' }).waitFor();
    await button('5Y').click();
    await panel('INDPRO').getByText('Values').click();
    await panel('INDPRO').getByRole('rowheader').first().waitFor();
    const periods = await panel('INDPRO').getByRole('rowheader').allTextContents();
    expect([periods[0], periods.at(-1).slice(0, 4)]).toEqual(['1960-05-01', '1955']);
  });

  it('fits a phone, with every cause and action in view', async () => {
    const { page, visit, loaded } = await open(`${url}/#key=${operatorKey}`, { width: 375 });
    for (const name of ['Today', 'us-recession', 'Compare', 'Calendar', 'Series', 'Feeds', 'Runs', 'Queues']) {
      await visit(name);
      await page.getByRole('heading', { name, level: 1 }).waitFor();
      await loaded();
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(375);
      const offScreen = await page.$$eval('td.prose, td button, tbody .meter', (all) =>
        all.filter((each) => each.getBoundingClientRect().right > 375).map((each) => each.outerHTML),
      );
      expect(offScreen, name).toEqual([]);
    }
  });

  it("shows all of a backtest's charts in a report that needs no server", async () => {
    const openReport = async (name) => {
      await workspace.json('backtest', name, '--report', `${name}.html`);
      return open(pathToFileURL(join(workspace.folder, `${name}.html`)).href);
    };
    const { panel, expectAccessible } = await openReport('capesize-ffa');
    await panel('Predicted against realised profit').locator('canvas').first().waitFor();
    await panel('Topology comparison').getByText('topology: 4').waitFor();
    expect(await panel('Scores beside baselines').textContent()).toContain(MARKUP);
    await expectAccessible();
    await (await openReport('gdp-nowcast')).panel('Forecasts and outcomes').getByText('US recessions').waitFor();
  });
});
