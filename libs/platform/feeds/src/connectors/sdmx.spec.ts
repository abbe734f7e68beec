import { describe, expect, it } from 'vitest';
import { deliveries, serve, underContract } from './source.fixture';

const HEADER = 'DATAFLOW,FREQ,CURRENCY,ITEM,TIME_PERIOD,OBS_VALUE,OBS_STATUS,DECIMALS';
const ROWS = [2018, 2019, 2020].flatMap((year) =>
  ['USD', 'JPY'].map((currency) => ({ year, line: `X:EXR(1.0),A,${currency},10,${year},${year - 2017},A,4` })),
);

function service(mostRows: number) {
  return serve((request, response, { pathname, searchParams }) => {
    if (!request.headers.accept?.includes('vnd.sdmx.data+csv')) return response.writeHead(406).end();
    const { startPeriod = 0, endPeriod = 9999 } = Object.fromEntries(searchParams);
    const rows = ROWS.filter(
      ({ year }) => pathname === '/data/EXR/A.USD+JPY.10' && year >= Number(startPeriod) && year <= Number(endPeriod),
    );
    if (rows.length === 0 || rows.length > mostRows) return response.writeHead(rows.length === 0 ? 204 : 413).end();
    return response.end([HEADER, ...rows.map(({ line }) => line), ''].join('\r\n'));
  });
}

describe('the sdmx source', () => {
  const feed = (url: string, key = 'A.USD+JPY.10') => ({ source: 'sdmx', url, flow: 'EXR', key });

  it.each([6, 2])('names series by their keys, from a service that gives %i rows at a time', async (mostRows) => {
    expect(await underContract(feed((await service(mostRows)).url))).toEqual(
      ['USD', 'JPY'].map((currency) => `A.${currency}.10 annual: 2018-01-01=1 2019-01-01=2 2020-01-01=3`),
    );
  });

  it('refuses a key that matches nothing, and a result that stays too large', async () => {
    const { url } = await service(1);
    await expect(deliveries(feed(url, 'A.NOK.10'))).rejects.toThrow('wrong, or has been retired');
    await expect(deliveries(feed(url))).rejects.toThrow(/413.*Narrow the key/);
    const ecb = await serve((_request, response) => response.writeHead(404).end('No results found.'));
    await expect(deliveries(feed(ecb.url))).rejects.toThrow('wrong, or has been retired');
  });

  it.each([200, 406])(
    'asks by parameter where the header gets %i and XML, and takes 304 as no news',
    async (status) => {
      const { url } = await serve((request, response, { searchParams }) => {
        if (searchParams.get('format') !== 'SDMX-CSV')
          return response.writeHead(status).end('<?xml version="1.0"?><m/>');
        if (request.headers['if-none-match']) return response.writeHead(304).end();
        return response.writeHead(200, { etag: '"1"' }).end([HEADER, ...ROWS.map(({ line }) => line)].join('\n'));
      });
      expect(await underContract(feed(url))).toHaveLength(2);
    },
  );
});
