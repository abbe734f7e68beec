import { formatDay } from '@leadline/domain';
import { describe, expect, it } from 'vitest';
import { CSV, deliveries, fetched, SERIES, serve, underContract, workspaceWith } from './source.fixture';

const OPEN = '9999-12-31';
const KEY = 'abcdef0123456789';
const VINTAGES = Array.from({ length: 2500 }, (_, at) => formatDay(18_300 + at));
/** Date, real-time start and end, value. February is revised in the second window, where March is dropped. */
const ROWS = [
  ['2019-12-01', VINTAGES[0], OPEN, '.'],
  ['2020-01-01', VINTAGES[0], OPEN, '1'],
  ['2020-02-01', VINTAGES[30], VINTAGES[2199], '2'],
  ['2020-02-01', VINTAGES[2200], OPEN, '2.125'],
  ['2020-03-01', VINTAGES[60], VINTAGES[2299], '3'],
];

/** Behaves as FRED does, with smaller pages. */
function fred() {
  const times: number[] = [];
  return serve((_request, response, { pathname, searchParams }) => {
    times.push(Date.now());
    if (times.filter((time) => time > Date.now() - 1000).length > 2) return response.writeHead(429).end();
    const {
      series_id: id,
      api_key,
      file_type,
      offset,
      realtime_start: start = '2027-01-01',
      realtime_end: end = '2027-01-01',
    } = Object.fromEntries(searchParams);
    const refuse = (error_message: string) =>
      response.writeHead(400).end(JSON.stringify({ error_code: 400, error_message }));
    const page = (key: string, items: unknown[], size: number) =>
      response.end(JSON.stringify({ count: items.length, [key]: items.slice(Number(offset), Number(offset) + size) }));
    if (file_type !== 'json') return response.end('<?xml version="1.0"?>');
    if (api_key !== KEY) return refuse(`Bad Request.  The value ${api_key} for variable api_key is not registered.`);
    if (!['A', 'PLAIN'].includes(id)) return refuse('Bad Request.  The series does not exist.');
    if (id === 'PLAIN' && start !== end)
      return refuse('Bad Request.  The series does not exist in ALFRED but may exist in FRED.');
    const vintages = VINTAGES.filter((date) => date >= start && date <= end);
    if (pathname === '/series/vintagedates') return page('vintage_dates', vintages, 1000);
    if (vintages.length > 2000)
      return refuse('Bad Request.  This exceeds the maximum number of vintage dates allowed (2000).');
    const rows = ROWS.filter(([, from, to]) => from <= end && to >= start).map(([date, from, to, value]) => ({
      realtime_start: from < start ? start : from,
      realtime_end: to > end ? end : to,
      date,
      value,
    }));
    return page('observations', rows, 3);
  });
}

describe('the fred source', () => {
  const env = { FRED_API_KEY: KEY };

  it('joins pages and windows into true vintages, with no false revision and within the rate limit', async () => {
    const { url } = await fred();
    expect(await underContract({ source: 'fred', url, retries: 0, series: { JOBS: { from: 'A' } } }, { env })).toEqual([
      `JOBS monthly: 2020-01-01@${VINTAGES[0]}=1 2020-02-01@${VINTAGES[30]}=2 2020-02-01@${VINTAGES[2200]}=2.125 ` +
        `2020-03-01@${VINTAGES[60]}=3 2020-03-01@${VINTAGES[2300]}=NaN`,
    ]);
  });

  it('invents no release date for a series without vintages, and takes from files only what is marked so', async () => {
    const { url } = await fred();
    const workspace = workspaceWith({ 'A.csv': CSV, 'PLAIN.csv': CSV.replace('A', 'PLAIN') });
    const feed = { source: 'fred', url, path: '*.csv', series: { PLAIN: {}, A: { fileOnly: true } } };
    expect(await fetched(feed, { env, workspace })).toEqual([SERIES, 'PLAIN monthly: 2020-01-01=1 2020-02-01=2.125']);
  });

  it('says what is wrong, without the key', async () => {
    const feed = { source: 'fred', url: (await fred()).url, series: { NOPE: {} } };
    await expect(deliveries(feed)).rejects.toThrow('FRED_API_KEY is not set');
    await expect(deliveries(feed, { env })).rejects.toThrow(/NOPE.*does not exist.*fileOnly/);
    await expect(deliveries(feed, { env: { FRED_API_KEY: 'wrong-key' } })).rejects.toThrow('The value *** for');
    await expect(deliveries(feed, { env, trusted: false })).rejects.toThrow('LEADLINE_FEED_');
  });
});
