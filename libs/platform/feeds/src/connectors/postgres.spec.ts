import { freePort, lacks, POSTGRES, startPostgres, type TestServer } from '@leadline/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { SourceFault } from './built-in';
import { deliveries, underContract } from './source.fixture';

describe.skipIf(lacks(POSTGRES))('the postgres source', () => {
  let server: TestServer;
  beforeAll(async () => void (server = await startPostgres()));
  afterAll(() => server.stop());
  const feed = (query: string, more = {}) => ({ source: 'postgres', connection: '${DB}', query, ...more });
  const context = () => ({ env: { DB: server.url } });

  it('reads a result as a table', async () => {
    const query = `select * from (values ('A, b', date '2020-01-31', 1.125), ('A, b', '2020-02-29', 2), ('A, b', '2020-03-31', null)) t (series, day, value)`;
    expect(await underContract(feed(query), context())).toEqual(['A, b monthly: 2020-01-01=1.125 2020-02-01=2']);
  });

  it('reads every batch of a long result, and nothing from an empty one', async () => {
    const query = `select date '1950-01-01' + n as date, n as "N" from generate_series(0, 19999) n`;
    const [delivery] = await deliveries(feed(query), context());
    expect([...(await delivery.read()).series[0].values]).toEqual(Array.from({ length: 20_000 }, (_, n) => n));
    expect(await deliveries(feed(`${query} where false`), context())).toEqual([]);
  });

  it.each([
    ['create table t (n int)', /read-only/],
    ['commit; create table t (n int)', /multiple commands/],
    ['select * from nowhere', /"nowhere" does not exist/],
    ['select pg_sleep(30)', /statement timeout/],
  ])('refuses %s', async (query, message) => {
    await expect(deliveries(feed(query, { timeoutSeconds: 1 }), context())).rejects.toThrow(message);
  });

  it('reports a server that is down as a fault, without its password', async () => {
    const env = { DB: `postgres://desk:hunter22@127.0.0.1:${await freePort()}/db` };
    const error = await deliveries(feed('select 1', { retries: 0 }), { env }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SourceFault);
    expect(error.message).toMatch(/^(?!.*hunter22).*ECONNREFUSED/);
  });
});
