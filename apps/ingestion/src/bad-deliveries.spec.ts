import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { findMissingData, seriesInUse } from '@leadline/pipeline';
import { resolveStrategy } from '@leadline/strategy';
import { Workspace } from '@leadline/workspace';
import { describe, expect, it } from 'vitest';
import { folder, newDesk, priceOn, store } from './desk.fixture';

describe('a slip', () => {
  it('in a date is held until the file is corrected', async () => {
    const desk = newDesk();
    desk.write('px', 'date,@A\n2022-10-28,7380\n2022-10-31,7384\n');
    await desk.load(30);
    desk.write('px', 'date,@A\n2022-10-28,7380\n2022-10-31,7384\n2032-11-01,7390\n');
    expect((await desk.load(31)).quarantined).toMatchObject([
      { reason: expect.stringMatching(/^future: .*2032-11-01/) },
    ]);
    desk.write('px', 'date,@A\n2022-10-28,7380\n2022-10-31,7384\n2022-11-01,7390\n');
    await desk.load(32);
    expect([await desk.price(31), await desk.held()]).toEqual([7390, []]);
  });

  it('in one of several new files holds that file alone', async () => {
    const desk = newDesk();
    desk.prices('history', [0, 29]);
    await desk.load(29);
    for (const day of [30, 31, 32, 33]) desk.prices(`day${day}`, [day, day], { A32: 74_000 });
    expect((await desk.load(33)).loads).toHaveLength(3);
    expect(await desk.held()).toMatchObject([{ source: expect.stringContaining('day32') }]);
  });

  it('in a folder of first instalments holds them all, until that one file is corrected', async () => {
    const desk = newDesk();
    for (let day = 0; day < 20; day++) desk.prices(`day${day}`, [day, day], { A2: 0 });
    expect(await desk.load(20)).toMatchObject({ loads: [], quarantined: [{ reason: expect.stringMatching(/zero/) }] });
    desk.prices('day2', [2, 2]);
    const { loads } = await desk.load(21);
    expect(loads.map(({ source }) => source.split('/').at(-1))).toEqual(
      [...Array(20).keys()].map((day) => `day${day}.csv`),
    );
    expect([(await desk.observations('A', 9)).length, await desk.held()]).toEqual([10, []]);
    await desk.amend(22, { action: 'withdraw', batch: loads[0].batch });
    expect([await desk.price(0), (await desk.observations('A', 9)).length]).toEqual([undefined, 9]);
  });

  it('in a first history keeps the next instalments waiting with it', async () => {
    const desk = newDesk();
    desk.prices('history', [0, 30], { A20: 0 });
    await desk.load(30);
    desk.prices('next', [31, 31]);
    expect((await desk.load(31)).loads).toEqual([]);
    desk.write('typo', 'date,@A\n2032-11-02,7000\n');
    await desk.load(32);
    expect(await desk.held()).toHaveLength(1);
    desk.prices('history', [0, 30]);
    desk.prices('typo', [32, 32]);
    await desk.load(32);
    expect([(await desk.observations('A', 32)).length, await desk.held()]).toEqual([33, []]);
  });

  it.each([
    ['that the store has seen', true],
    ['that it has not', false],
  ])('of an older copy %s is held', async (_, wasSeen) => {
    const desk = newDesk();
    desk.prices('px', [0, 25], { A20: 7100 });
    if (wasSeen) await desk.load(25);
    desk.prices('px', [0, 30]);
    await desk.load(30);
    desk.prices('px', [0, 25], { A20: 7100 });
    expect((await desk.load(31)).quarantined).toMatchObject([{ reason: expect.stringMatching(/^olderCopy/) }]);
    desk.configure('checks: { range: { min: 0 } }');
    await desk.load(31);
    expect([await desk.price(20), await desk.price(30)]).toEqual([priceOn(20), priceOn(30)]);
    desk.prices('px', [0, 32]);
    await desk.load(32);
    expect(await desk.held()).toEqual([]);
  });
});

describe('a withdrawn value', () => {
  async function withdrawn() {
    const desk = newDesk();
    const both = { columns: ['A', 'B'] };
    desk.prices('px', [0, 30], {}, both);
    await desk.load(30);
    desk.prices('px', [0, 31], { A31: 7900 }, both);
    const [{ batch }] = (await desk.load(31)).loads;
    await desk.amend(31, { action: 'withdraw', batch });
    return { desk, both, batch };
  }

  it('stays out as its file grows, and its whole row loads once it is corrected', async () => {
    const { desk, both, batch } = await withdrawn();
    desk.prices('px', [0, 32], { A31: 7900 }, both);
    expect((await desk.load(32)).warnings).toEqual([expect.stringContaining(`2 values of batch ${batch}`)]);
    expect([await desk.price(31), await desk.price(32)]).toEqual([undefined, priceOn(32)]);
    desk.prices('px', [0, 32], {}, both);
    await desk.load(32);
    expect([await desk.price(31), await desk.price(31, 'B')]).toEqual([priceOn(31), priceOn(31) * 2]);
  });

  it('stays out of a restatement', async () => {
    const { desk } = await withdrawn();
    await desk.load(31, true);
    expect([await desk.price(30), await desk.price(31)]).toEqual([priceOn(30), undefined]);
    expect(await store.series.ofFeed(desk.feed)).toHaveLength(2);
  });

  it('keeps out the new periods of a base year that was withdrawn with it', async () => {
    const desk = newDesk();
    const rebased = Object.fromEntries([...Array(33).keys()].map((day) => [`A${day}`, priceOn(day) * 0.9]));
    desk.prices('px', [0, 30]);
    await desk.load(30);
    desk.prices('px', [0, 31], rebased);
    await desk.amend(31, { action: 'withdraw', batch: (await desk.load(31)).loads[0].batch });
    desk.prices('px', [0, 32], rebased);
    expect((await desk.load(32)).loads).toEqual([]);
  });

  it('does not return with a routine revision of the value beside it', async () => {
    const { desk, both } = await withdrawn();
    for (const day of [32, 33]) {
      desk.prices('px', [0, day], { A31: 7900, B31: 14_001 }, both);
      await desk.load(day);
    }
    desk.prices('px', [0, 33], { A31: 7900, B31: 14_001, B5: 14_002 }, both);
    await desk.load(33);
    expect([await desk.price(31), await desk.price(31, 'B')]).toEqual([undefined, 14_001]);
  });
});

it('undoes a release, though later files have repeated its value, and can release it again', async () => {
  const desk = newDesk('checks: { range: { max: 7500 } }');
  desk.prices('px', [0, 30]);
  await desk.load(30);
  desk.prices('px', [0, 31], { A31: 7900 });
  const entries = (await desk.load(31)).quarantined.map(({ id }) => id);
  await desk.amend(31, { action: 'release', entries });
  desk.prices('px', [0, 32], { A31: 7900 });
  await desk.load(32);
  await desk.amend(32, { action: 'undo', entries });
  desk.prices('px', [0, 33], { A31: 7900 });
  await desk.load(33);
  expect(await Promise.all([31, 32, 33].map((day) => desk.price(day)))).toEqual([undefined, priceOn(32), priceOn(33)]);
  expect(await desk.held()).toMatchObject([{ id: entries[0] }]);
  await desk.amend(33, { action: 'release', entries });
  expect(await desk.price(31)).toBe(7900);
});

it.each([
  ['corrected', '@A,2022-08-01,2022-10-02,2\n', 2],
  ['removed', '', undefined],
])('mends a released vintage when the held one before it is %s in the file', async (_, mended, value) => {
  const desk = newDesk('checks: { range: { max: 10 } }', 'monthly');
  const vintages = (second: string) =>
    desk.write(
      'v',
      `series,date,realtime_start,value\n@A,2022-06-01,2022-09-02,1\n@A,2022-07-01,2022-09-02,1\n${second}@A,2022-09-01,2022-11-02,3\n`,
    );
  vintages('@A,2022-08-01,2022-10-02,20\n');
  const [, later] = (await desk.load(33)).quarantined;
  await desk.amend(33, { action: 'release', entries: [later.id] });
  vintages(mended);
  expect((await desk.load(34)).error).toBeUndefined();
  expect([await desk.price(-61), await desk.price(-30), await desk.held()]).toEqual([value, 3, []]);
});

describe('files that disagree', () => {
  it('go by their newest period when they were copied together, and not by name', async () => {
    const desk = newDesk();
    desk.prices('px-Oct', [0, 30], { A30: 7100 });
    desk.prices('px-Nov', [30, 35]);
    for (const restate of [false, true]) {
      await desk.load(35, restate);
      expect(await desk.price(30)).toBe(priceOn(30));
    }
  });

  it('go by when they were saved, and a file that only repeats itself undoes no correction', async () => {
    const desk = newDesk();
    desk.prices('px', [0, 30], { A29: 7100 }, { savedOn: 30 });
    desk.prices('correction', [29, 29], {}, { savedOn: 31 });
    await desk.load(31);
    desk.prices('px', [0, 32], { A29: 7100 }, { savedOn: 32 });
    await desk.load(32);
    expect([await desk.price(29), await desk.price(32)]).toEqual([priceOn(29), priceOn(32)]);
    desk.prices('px', [0, 32], { A29: 7101 }, { savedOn: 33 });
    await desk.load(33);
    expect(await desk.price(29)).toBe(7101);
  });

  it.each([
    ['nothing tells them apart', 30, 0],
    ['their times and their periods conflict', 29, 5],
  ])('fail the load if %s', async (_, last, savedOn) => {
    const desk = newDesk();
    desk.prices('one', [0, 30]);
    desk.prices('other', [0, last], { A20: 7100 }, { savedOn });
    expect((await desk.load(31)).error).toMatch(/one\.csv.*2022-10-21.*other\.csv.*cannot tell/);
  });
});

describe('something missing', () => {
  it.each([
    ['the same file', 'px', 0],
    ['the next instalment', 'next', 31],
  ])('a column that is renamed in %s is held, until the feed maps its name', async (_, file, from) => {
    const desk = newDesk();
    desk.prices('px', [0, 30], {}, { columns: ['A', 'B'] });
    await desk.load(30);
    desk.prices(file, [from, 31], {}, { columns: ['A', 'Bee', 'C'] });
    const { quarantined, loads } = await desk.load(31);
    expect(quarantined).toMatchObject([
      { series: `${desk.feed}Bee`, reason: expect.stringMatching(/^renamed: .*B, /) },
    ]);
    expect(loads.map(({ series }) => series.at(-1))).toEqual(['A', 'C']);
    desk.configure('series: { @B: { from: @Bee } }');
    await desk.load(31);
    expect([await desk.price(31, 'B'), await desk.price(31, 'Bee'), await desk.held()]).toEqual([
      priceOn(31) * 2,
      undefined,
      [],
    ]);
  });

  it('a portfolio waits for an asset that is in quarantine, and a strategy for a feed that is deleted', async () => {
    const desk = newDesk();
    const sources = { store, workspace: new Workspace(folder.folder) };
    const reasonFor = async (yaml: string) => {
      const rest = 'decide: { every: day, from: 2022-10-01 }\nregime: { inputs: [a], states: [low, high] }';
      const text = `${rest}\nfeatures: { a: @A }\n${yaml}`.replaceAll('@', desk.feed);
      folder.write({ 'strategies/s.yaml': text });
      const inUse = await seriesInUse(sources);
      const setup = resolveStrategy(await sources.workspace.strategy('s'), { series: inUse, strategies: [] });
      return (
        await findMissingData(
          setup,
          inUse.map(({ name }) => name),
          sources,
        )
      )?.reason;
    };
    const portfolio = 'signal: { type: allocation, state: low }\nassets: { feed: @ }';
    desk.prices('px', [0, 30], { B20: 0 }, { columns: ['A', 'B'] });
    await desk.load(30);
    expect(await reasonFor(portfolio)).toContain(`${desk.feed}B is in quarantine`);
    expect(await reasonFor(`${portfolio}\noptional: [@B]`)).toBeUndefined();

    rmSync(join(folder.folder, `feeds/${desk.feed}.yaml`));
    expect(await reasonFor(portfolio)).toContain(`There is no feeds/${desk.feed}.yaml`);
    expect(await reasonFor('signal: { type: regime, state: low }')).toMatch(/A came from the feed .* has been deleted/);
  });

  it('a column that is dropped is named', async () => {
    const desk = newDesk();
    desk.prices('px', [0, 30], {}, { columns: ['A', 'B'] });
    await desk.load(30);
    desk.prices('px', [0, 31]);
    expect((await desk.load(31)).warnings).toEqual([`no longer delivered: ${desk.feed}B`]);
  });

  it('a folder that is gone fails the load, and an empty one does not', async () => {
    const desk = newDesk();
    desk.prices('px', [0, 30]);
    await desk.load(30);
    rmSync(join(folder.folder, `data/${desk.feed}/px.csv`));
    expect((await desk.load(31)).error).toBeUndefined();
    rmSync(join(folder.folder, `data/${desk.feed}`), { recursive: true });
    for (const restate of [false, true]) expect((await desk.load(32, restate)).error).toMatch(/^data\/f\d+ is gone/);
    expect(await store.series.ofFeed(desk.feed)).toHaveLength(1);
  });
});
