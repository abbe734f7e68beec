import { LeadlineClient } from '@leadline/client';
import { accessibilityFaults, madeUpWorkspace, printed, startBrowser, TestWorkspace } from '@leadline/testing';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

/** One Chromium for the file. Each test opens a page of its own, and fails on an error or a request that it does not expect. */
export function useBrowser() {
  let browser;
  beforeAll(async () => void (browser = await startBrowser()));
  afterAll(() => browser?.close());

  return async (link: string, { expected = /^$/, width = 1366 } = {}) => {
    const page = await browser.newPage({ viewport: { width, height: 800 } });
    const trouble: string[] = [];
    page.setDefaultTimeout(60_000);
    page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('request', (request) => {
      if (![link.split('#')[0], 'data:'].some((own) => request.url().startsWith(own))) trouble.push(request.url());
    });
    onTestFinished(async () => {
      const unexpected = trouble.filter((line) => !expected.test(line));
      await page.close();
      expect(unexpected).toEqual([]);
    });
    await page.goto(link);
    const loaded = () => page.waitForFunction(() => !document.querySelector('.loading'));
    return {
      page,
      loaded,
      panel: (name: string) => page.getByRole('region', { name, exact: true }),
      row: (name: string) => page.getByRole('article', { name, exact: true }),
      button: (name: string) => page.getByRole('button', { name, exact: true }),
      async visit(name: string) {
        await page.getByRole('link', { name, exact: true }).first().click();
        await page.locator('h1').waitFor();
      },
      async expectAccessible() {
        await loaded();
        expect(await accessibilityFaults(page)).toEqual([]);
      },
    };
  };
}

/** A server for one test, with the strategy `odds` and data that is fresh on its clock. */
export async function serveDesk(files = {}, env = {}) {
  const workspace = new TestWorkspace({ LEADLINE_CLOCK: '2010-11-20', LEADLINE_THREADS: '1', ...env });
  onTestFinished(() => workspace.remove());
  const server = workspace.write({ ...madeUpWorkspace(129), ...files }).spawn(['serve', '--port', '0']);
  const [link, url] = await printed(server, /(http:\S+)\/#key=\S+(?=\n)/);
  const { key } = await workspace.json('keys', 'create', '--role', 'operator');
  const operator = new LeadlineClient({ url, key });
  const finish = async (request) => {
    const { id } = await operator.startRun(request);
    await expect.poll(async () => (await operator.run(id)).status, { timeout: 60_000 }).not.toBe('running');
    return operator.run(id);
  };
  await finish({ kind: 'ingest', feed: 'made-up' });
  return { workspace, server, url, link, operatorLink: `${url}/#key=${key}`, operator, finish };
}
