import { toDecision, seededRandom, type Backtest } from '@leadline/domain';
import { madeUpValues, monthEnd, randomGraph } from '@leadline/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { feedOf, madeUpCloses, Rehearsal } from './rehearsal.fixture';

let desk: Rehearsal;
beforeAll(async () => void (desk = await Rehearsal.open({ 'strategies/.keep': '', 'feeds/.keep': '' })));
afterAll(() => desk.close());

const backtest = (strategy: string, to?: string): Promise<Backtest> => desk.result({ kind: 'backtest', strategy, to });
const errorOf = async (strategy: string) => (await desk.finish({ kind: 'live', strategy })).error;
const write = (strategies: Record<string, string>) =>
  desk.workspace.write(
    Object.fromEntries(Object.entries(strategies).map(([name, text]) => [`strategies/${name}.yaml`, text])),
  );

it('gives random graphs the same past in another future, through the planner and the cache', async () => {
  const graphs = [1, 2, 3].map((seed) => {
    const random = seededRandom(100 + seed);
    return randomGraph((limit) => random.integer(limit), '2003-01-01');
  });
  write(Object.fromEntries(graphs.map((yaml, at) => [`random${at}`, yaml])));
  desk.workspace.write({ ...feedOf('A', 'series: { A: { lag: 5d } }'), ...feedOf('B', 'series: { B: { lag: 35d } }') });
  const live = async (future: number) => {
    for (const [seed, series] of ['A', 'B'].entries()) {
      const values = [...madeUpValues(seed, 108), ...madeUpValues(seed + future, 12)];
      const months = values.map((value, month) => [`${monthEnd(month).slice(0, 7)}-01`, Number(value)]);
      await desk.at('2010-03-01').deliver(series, Object.fromEntries(months), { restate: true });
    }
    const results = [];
    for (const at of graphs.keys()) results.push((await backtest(`random${at}`, '2009-12-31')).decisions);
    return results;
  };
  const [first, second] = [await live(2), await live(7)];
  for (const [at, yaml] of graphs.entries()) {
    const past = first[at].filter(({ asOf }) => asOf <= '2009-01-31');
    expect(second[at].slice(0, past.length), yaml).toEqual(past);
    expect(second[at], yaml).not.toEqual(first[at]);

    // The scrambled run fits everything afresh, so it also vouches for what the cache served.
    const { id } = await desk.finish({ kind: 'backtest', strategy: `random${at}`, to: '2009-12-31' });
    const { decision } = await desk.result({ kind: 'scrambled', backtest: id, asOf: '2009-06-30' });
    expect(decision, yaml).toEqual(second[at].find(({ asOf }) => asOf === '2009-06-30'));
  }
}, 120_000);

describe('a strategy that reads another', () => {
  const CLOSES = { ...madeUpCloses('2022-06-01', '2022-10-28'), '2022-10-31': 100 };
  const DAILY = 'decide: { every: day, from: 2022-10-03 }';
  const regime = (from: string, decide = DAILY) =>
    `${decide}\nsignal: { type: regime, state: up, otherwise: down, from: '${from}' }\n`;

  /** NAME-source reads a price of that name, and NAME-reader says the opposite. */
  async function begin(series: string, feed = '') {
    const [source, reader] = ['source', 'reader'].map((role) => `${series.toLowerCase()}-${role}`);
    desk.workspace.write(feedOf(series, `checks: { jump: false }\n${feed}`));
    write({
      [source]: `${regime(`${series} > 100`)}evaluate: { variants: 7 }`,
      [reader]: regime(`1 - "${source}.up"`),
    });
    const closes = { ...CLOSES };
    const deliver = (instant: string, more = {}) => desk.at(instant).deliver(series, Object.assign(closes, more));
    await deliver('2022-11-01T06:00Z');
    return { source, reader, deliver };
  }
  const chances = ({ decisions }: Backtest) =>
    decisions.map((decision) => decision.type === 'regime' && decision.probabilities.up);

  it('gets its walk-forward figures, its marks and its variants, and replays after it is edited', async () => {
    const { source, reader } = await begin('READ', 'simulated: true\nrevised: true\n');
    const { signal } = await desk.run(reader);
    expect(await desk.signals(source)).toEqual([]);
    expect(signal).toMatchObject({ simulated: true, revisedSeries: [`${source}.up`] });
    expect(signal.lineage).toMatchObject({ variants: 7, reads: [{ strategy: source }] });
    expect(chances(await backtest(reader))).toEqual(
      chances(await backtest(source)).map((chance) => 1 - Number(chance)),
    );

    write({ [source]: regime('READ >= 100') });
    const { signal: edited } = await desk.run(reader);
    expect([signal.state, edited.state, edited.corrects]).toEqual(['up', 'down', signal.id]);
    expect(edited.lineage.strategyHash).not.toBe(signal.lineage.strategyHash);
    expect(await desk.result({ kind: 'replay', signal: signal.id })).toMatchObject({ ok: true });
    expect(await desk.result({ kind: 'explain', signal: signal.id })).toMatchObject({
      value: 1,
      inputs: [{ name: `${source}.up`, value: 0 }],
    });
  });

  it('is corrected by its correction, and keeps its own row', async () => {
    const { source, reader, deliver } = await begin('FIX');
    await deliver('2022-11-02T06:00Z', { '2022-11-01': 104 });
    await desk.run(source);
    const { signal: wrong } = await desk.run(reader);
    await deliver('2022-11-02T06:10Z', { '2022-11-01': 99 });
    const { signal: right } = await desk.run(reader);
    expect([wrong.state, right.state, right.corrects, right.knownOn]).toEqual(['down', 'up', wrong.id, '2022-11-02']);

    await deliver('2022-11-03T06:00Z', { '2022-11-02': 99 });
    expect((await backtest(reader)).decisions.at(-2)).toEqual(toDecision(wrong));
    for (const { id } of [wrong, right])
      expect(await desk.result({ kind: 'replay', signal: id })).toMatchObject({ ok: true });
  });

  it('waits while it is paused or retracted', async () => {
    const { source, reader } = await begin('HELD');
    const { signals } = desk.platform.store;
    const state = async () =>
      (await desk.client.request('GET /v1/strategies', {})).strategies.find(({ name }) => name === reader)?.state;
    const { signal } = await desk.run(source);
    await signals.pause(source, 'under review');
    expect([await errorOf(reader), await state()]).toEqual([
      `waiting for ${source}, which is paused: under review`,
      'waiting',
    ]);
    await signals.resume(source);
    expect(await state()).toBe('new');
    await signals.retract(signal.id, 'a bad print');
    expect(await errorOf(reader)).toBe(`waiting for ${source}, whose signal for 2022-10-31 is retracted: a bad print`);
  });

  it('sees a decision only from its cutoff, and nets the legs of a book', async () => {
    const { source } = await begin('LATE');
    write({
      early: regime(
        `"${source}.up"`,
        "decide: { every: day, from: 2022-10-04, cutoff: '16:00', timeZone: America/New_York }",
      ),
      long: `${DAILY}\nsignal: { type: holdings, from: { LATE: 1 }, costBasisPoints: 0 }`,
      book: 'decide: { every: day, from: 2022-10-10 }\nsignal: { type: holdings, from: { long.wealth: 0.5 }, capital: 20000 }',
    });
    expect(chances(await backtest('early'))).toEqual(chances(await backtest(source)).slice(0, -1));
    expect((await desk.run('book')).signal).toMatchObject({ legs: [{ asset: 'LATE', lots: 100, price: 100 }] });
  });

  it('is refused in a cycle, and for a series that the other does not have', async () => {
    write({ hen: regime('"egg.up"'), egg: regime('"hen.up"'), typo: regime('"plain.dwn"'), plain: regime('X') });
    expect(await errorOf('hen')).toBe('hen reads egg, which reads hen. Break the cycle');
    expect(await errorOf('typo')).toBe('the strategy plain has no series "dwn". Did you mean "down"?');
  });
});
