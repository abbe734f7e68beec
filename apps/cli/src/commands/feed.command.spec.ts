import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { TestWorkspace } from '@leadline/testing';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';

const PRICES = 'Preise\nDatum;Kurs (€)\n13.01.2020;1.500,5\n14.01.2020;\n15.01.2020;1.600\n';
const elsewhere = new TestWorkspace().write({ 'Prices 2020.csv': PRICES });
const workspace = new TestWorkspace().write({
  'prices.csv': PRICES,
  'days.csv': 'date,A\n01/02/2020,1\n02/02/2020,2\n',
});
afterAll(() => Promise.all([workspace.remove(), elsewhere.remove()]));

describe('preview', () => {
  it('gives the same observations in any zone and locale', async () => {
    const abroad = new TestWorkspace({ TZ: 'Pacific/Kiritimati', LC_ALL: 'tr_TR.UTF-8' }).write({
      'prices.csv': PRICES,
    });
    onTestFinished(() => abroad.remove());
    const observations = [
      { period: '2020-01-13', value: 1500.5 },
      { period: '2020-01-15', value: 1600 },
    ];
    expect(await abroad.json('preview', 'prices.csv')).toMatchObject({
      series: [{ name: 'Kurs (€)', frequency: 'daily', observations }],
    });
  });

  it('lists a period that a vintage withdrew', async () => {
    workspace.write({ 'dropped.csv': 'date,vintage,A\n2020-01,2020-02-07,1\n2020-01,2020-03-06,\n' });
    expect((await workspace.json('preview', 'dropped.csv')).series[0].observations).toEqual([
      { period: '2020-01-01', value: 1, releasedOn: '2020-02-07' },
      { period: '2020-01-01', value: null, releasedOn: '2020-03-06' },
    ]);
  });

  it('shows what it understood and left out', async () => {
    expect((await workspace.run('preview', 'prices.csv')).stdout).toMatch(
      /day first.*decimal comma.*Left out row 1.*Preise/s,
    );
  });

  it('names the flag that resolves a doubt', async () => {
    expect(await workspace.run('preview', 'days.csv')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--date-order=mdy'),
    });
    expect(await workspace.json('preview', 'days.csv', '--date-order=mdy')).toMatchObject({
      series: [{ frequency: 'monthly' }],
    });
  });
});

describe('feed', () => {
  it('adds a file from elsewhere once, with what it proved, as a feed that passes its test', async () => {
    const path = join(elsewhere.folder, 'Prices 2020.csv');
    await workspace.json('feed', 'add', path);
    expect(workspace.read('feeds/prices-2020.yaml')).toMatch(
      /path: data\/Prices 2020.csv.*dateOrder: dmy.*decimal: comma/s,
    );
    expect(workspace.read('schemas/feed.json')).toContain('"dateOrder"');
    expect(await workspace.json('feed', 'test', 'prices-2020')).toMatchObject({ ok: true, feeds: [{ warnings: [] }] });
    expect((await workspace.run('feed', 'add', path)).stderr).toContain('already has a feed');
  });

  it('writes nothing for a file that it cannot read', async () => {
    expect((await workspace.run('feed', 'add', 'days.csv')).status).toBe(1);
    expect(existsSync(join(workspace.folder, 'feeds/days.yaml'))).toBe(false);
  });

  it("keeps a URL's key out of the YAML", async () => {
    const server = createServer(({ url }, response) =>
      response.writeHead(url!.endsWith('=hunter22') ? 200 : 403).end(PRICES),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    await workspace.json(
      'feed',
      'add',
      `http://127.0.0.1:${(server.address() as AddressInfo).port}/rates.csv?api_key=hunter22`,
    );
    expect(workspace.read('feeds/rates.yaml')).toContain('rates.csv?api_key=${RATES_API_KEY}\n');
    expect(await workspace.run('feed', 'test', 'rates')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('RATES_API_KEY is not set'),
    });
  });
});
