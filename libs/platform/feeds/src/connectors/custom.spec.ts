import { describe, expect, it } from 'vitest';
import { contractOf, deliveries, SERIES, serve, underContract, workspaceWith } from './source.fixture';

const feed = (options = {}) => ({ source: 'custom', module: 'own.ts', options });
const returning = (expression: string) =>
  workspaceWith({ 'own.ts': `export default { fetch: async (_: unknown, kit: any) => ${expression} };` });

describe("a desk's own connector", () => {
  it('is one TypeScript file that passes the contract', async () => {
    const { url } = await serve(({ headers }, response) =>
      response.end(
        JSON.stringify(
          headers.authorization === 'secret'
            ? [
                { date: '2020-01', A: 1 },
                { date: '2020-02', A: 2 },
              ]
            : [],
        ),
      ),
    );
    const workspace = workspaceWith({
      'own.ts': `import type { Connector } from './connector';
        export default {
          async fetch({ url }, kit) {
            if (kit.cursors.rates === 'seen') return [];
            const reply = await kit.get(url, { authorization: kit.secret('KEY') });
            return [{ source: 'rates', content: reply.json() as object[], cursor: 'seen' }];
          },
        } satisfies Connector<{ url: string }>;`,
    });
    expect(await underContract(feed({ url }), { workspace, env: { KEY: 'secret' } })).toEqual([SERIES]);
  });

  it.each([
    ['[]', /delivered nothing/],
    [`[{ source: 's', content: 'no table' }]`, /no observations/],
    [`[{ source: 's', content: [{ date: '2020-01', A: Math.random() }] }]`, /second fetch/],
    [`[{ source: kit.secret('KEY'), content: [{ date: '2020-01', A: 1 }] }]`, /holds a secret/],
    [`[1, 1].map((A) => ({ source: 's', content: [{ date: '2020-01', A }] }))`, /two downloads/],
  ])('fails the contract with %s', async (expression, problem) => {
    const { problems } = await contractOf(feed(), { workspace: returning(expression), env: { KEY: 'hunter22' } });
    expect(problems).toEqual([expect.stringMatching(problem)]);
  });

  it('is refused when it is broken, or comes through the API', async () => {
    await expect(deliveries(feed(), { workspace: returning('[{ source: 1 }]') })).rejects.toThrow(/list of downloads/);
    await expect(deliveries(feed(), { workspace: returning('[') })).rejects.toThrow(/own.ts could not be loaded/);
    await expect(deliveries(feed(), { workspace: returning('[]'), trusted: false })).rejects.toThrow(
      /may not load code/,
    );
  });
});
