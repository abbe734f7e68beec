import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { toDecision, type Backtest, type Signal } from '@leadline/domain';
import { SchedulerModule } from '@leadline/ingestion';
import { strategyTasks } from '@leadline/pipeline';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { feedOf, madeUpCloses, Rehearsal, type Closes } from './rehearsal.fixture';

let desk: Rehearsal;
beforeAll(async () => void (desk = await Rehearsal.open({ 'strategies/.keep': '', 'feeds/.keep': '' })));
afterAll(() => desk.close());

const OCTOBER = { ...madeUpCloses('2022-06-01', '2022-10-28'), '2022-10-31': 100 };
const DAILY = 'decide: { every: day, from: 2022-10-03 }\nfeatures: {}';
/** Short above 100, and long below it. */
const position = (series: string, level = 100) => `${DAILY}
signal:
  type: position
  from: (${series} - ${level}) * 1000 + 1
  costBasisPoints: 0
  target: { type: settlement, contract: quarter+1, price: ${series}, spot: ${series} }
`;

/** Gives the series a feed and a strategy of its own name, and loads October on the morning of 1 November. */
async function begin(series: string, strategy = position(series), closes: Closes = OCTOBER) {
  const name = series.toLowerCase();
  desk.workspace.write({ ...feedOf(series, 'checks: { jump: false }\n'), [`strategies/${name}.yaml`]: strategy });
  await desk.at('2022-11-01T06:00Z').deliver(series, closes);
  const held = { ...closes };
  return {
    name,
    /** Adds to the file, fetches it and runs the strategy. */
    async morning(instant: string, more: Closes = {}) {
      await desk.at(instant).deliver(series, Object.assign(held, more));
      return (await desk.run(name)).signal as Signal & Record<string, unknown>;
    },
    backtest: (): Promise<Backtest> => desk.result({ kind: 'backtest', strategy: name }),
    held,
  };
}

const rowOf = ({ decisions }: Backtest, date: string) => decisions.find(({ asOf }) => asOf === date);

async function expectAllToReplay(strategy: string) {
  for (const { id } of await desk.signals(strategy))
    expect(await desk.result({ kind: 'replay', signal: id })).toMatchObject({ ok: true, differences: [] });
}

describe('a correction', () => {
  it("goes out minutes after the morning run, and leaves the date's row alone", async () => {
    const { name, morning, backtest } = await begin('FIXED');
    const wrong = await morning('2022-11-02T06:00Z', { '2022-11-01': 104 });
    const right = await morning('2022-11-02T06:10Z', { '2022-11-01': 99 });
    expect([wrong.side, wrong.knownOn]).toEqual(['short', undefined]);
    expect(right).toMatchObject({ asOf: '2022-11-01', side: 'long', price: 99, changed: true });
    expect(right).toMatchObject({ corrects: wrong.id, knownOn: '2022-11-02' });
    expect(await desk.run(name)).toMatchObject({ isNew: false, signal: { id: right.id } });
    expect(await morning('2022-11-02T06:20Z', { '2022-06-01': 101 })).toMatchObject({ id: right.id });

    expect(await morning('2022-11-03T06:00Z', { '2022-11-02': 98 })).toMatchObject({ changed: false, corrects: null });
    expect((await desk.signals(name)).map(({ replacedBy }) => replacedBy)).toEqual([right.id, undefined, undefined]);
    const later = await backtest();
    expect([rowOf(later, '2022-11-01'), later.moved]).toEqual([toDecision(wrong), []]);
    await expectAllToReplay(name);
  });

  it('is all that subscribers hear, if it comes before the first run', async () => {
    const { name, morning, backtest } = await begin('EARLY');
    await desk.at('2022-11-02T06:00Z').deliver('EARLY', { ...OCTOBER, '2022-11-01': 104 });
    const head = await desk.platform.store.events.head();
    const told = await morning('2022-11-02T06:10Z', { '2022-11-01': 99 });
    expect((await desk.platform.store.events.after(head)).map(({ data }) => data)).toEqual([told]);
    const [first] = await desk.signals(name);
    expect([told.price, first.replacedBy]).toEqual([99, told.id]);
    expect(rowOf(await backtest(), '2022-11-01')).toEqual(toDecision(first));
  });

  it('is not made of a revision that comes with a newer period', async () => {
    const { name, morning } = await begin('NEWS', position('NEWS').replace('every: day', 'every: week'));
    const standing = await morning('2022-11-01T06:00Z');
    expect(await morning('2022-11-02T06:00Z', { '2022-10-28': 80, '2022-11-01': 99 })).toEqual(standing);
    expect(await desk.signals(name)).toHaveLength(1);
  });

  it.each([
    [
      'hysteresis',
      'signal: { type: regime, from: X > 103, state: high, otherwise: low, exit: [{ below: 0.5, for: 4 }] }',
    ],
    [
      'a refit',
      `refit: { every: month }
models: { fit: { type: linear, target: { type: next, of: up }, inputs: [level], minimumRows: 30 } }
signal: { type: forecast }`,
    ],
  ])('leaves no trace of a bad print in %s', async (part, keys) => {
    const strategyOn = (series: string) =>
      `${DAILY.replace('{}', '{ level: X, up: diff(X) > 0 }')}\n${keys}`.replaceAll('X', series);
    const [dirtyName, cleanName] = ['DIRTY', 'CLEAN'].map((each) => `${each}_${part.length}`);
    const calm = Object.fromEntries(Object.keys(OCTOBER).map((day, at) => [day, 100 + Math.sin(at * at)]));
    const [dirty, clean] = [
      await begin(dirtyName, strategyOn(dirtyName), calm),
      await begin(cleanName, strategyOn(cleanName), calm),
    ];
    const wrong = await dirty.morning('2022-11-02T06:00Z', { '2022-11-01': 130 });
    for (const [instant, closes] of [
      ['2022-11-02T06:10Z', { '2022-11-01': 99.5 }],
      ['2022-11-03T06:00Z', { '2022-11-02': 100.5 }],
    ] as const)
      expect(toDecision(await dirty.morning(instant, closes))).toEqual(
        toDecision(await clean.morning(instant, closes)),
      );

    const [marked, right] = [await dirty.backtest(), await clean.backtest()];
    expect(toDecision(wrong)).not.toEqual(rowOf(right, '2022-11-01'));
    expect(marked.decisions).toEqual(right.decisions.map((row) => (row.asOf === wrong.asOf ? toDecision(wrong) : row)));
    const audit = await desk.finish({ kind: 'backtest', strategy: dirty.name });
    expect(await desk.result({ kind: 'scrambled', backtest: audit.id, asOf: wrong.asOf })).toEqual({
      decision: toDecision(wrong),
    });
  });
});

it('says that an old price is not tradable, and keeps late rows out of the decisions that lacked them', async () => {
  const { name, morning, backtest } = await begin('LATE');
  const lacking = [
    await morning('2022-11-02T06:00Z'),
    await morning('2022-11-03T06:00Z'),
    await morning('2022-11-04T06:00Z'),
  ];
  expect(lacking.map(({ tradable }) => tradable)).toEqual([true, false, false]);
  expect(lacking[2].inputs).toEqual([{ series: 'LATE', period: '2022-10-31', ageDays: 3, overdue: true }]);
  expect(lacking[2].summary).toMatch(/^NOT TRADABLE \(LATE is overdue: its last value is for 2022-10-31/);

  const late = { '2022-11-01': 101, '2022-11-02': 102, '2022-11-03': 103, '2022-11-04': 104 };
  expect(await morning('2022-11-04T19:00Z', late)).toMatchObject({
    corrects: lacking[2].id,
    price: 103,
    tradable: true,
  });
  expect((await backtest()).decisions.slice(-3)).toEqual(lacking.map(toDecision));
  const listed = await desk.client.request('GET /v1/series/{name}', { name: 'LATE', asOf: '2022-11-03' });
  expect(listed.observations.at(-1)?.period).toBe('2022-10-31');
  await expectAllToReplay(name);
});

describe('a backtest names what moved a published decision', () => {
  const mean = (series: string) => position(series).replace(`(${series} -`, `(rolling_mean(${series}, 5) -`);
  const without = (closes: Closes, ...days: string[]) =>
    Object.fromEntries(Object.entries(closes).filter(([day]) => !days.includes(day)));
  const causes: Record<string, (series: string, held: Closes, batch: number) => Promise<unknown>> = {
    restatement: (series, held) => desk.deliver(series, { ...held, '2022-11-01': 90 }, { restate: true }),
    withdrawal: (_, __, batch) => desk.result({ kind: 'ingest', amend: { action: 'withdraw', batch } }),
    async 'new lag'(series, held) {
      await desk.deliver(series, { ...held, '2022-11-01': 98 });
      await desk.deliver(series, { ...held, '2022-11-01': 97 });
      desk.workspace.write(feedOf(series, `series: { ${series}: { lag: 3d } }\n`));
      await desk.deliver(series);
    },
    'true vintages'(series, held) {
      const rows = Object.entries(held).map(([day, close]) => `${day},${day},${close + 0.5}`);
      desk.workspace.write({
        [`data/${series.toLowerCase()}.csv`]: `date,realtime_start,${series}\n${rows.join('\n')}\n`,
      });
      return desk.deliver(series);
    },
    async backfill(series, held) {
      await desk.at('2022-11-14T06:00Z').deliver(series, { ...held, '2022-11-11': 99 });
      await desk.deliver(series, { ...held, '2022-11-11': 99, '2022-10-26': 95 });
    },
    async 'stale series catching up'(series, held) {
      await desk.at('2022-11-25T06:00Z').deliver(series);
      await desk.deliver(series, { ...held, '2022-11-02': 95 });
    },
  };

  it.each(Object.keys(causes))('%s', async (cause) => {
    const series = cause.toUpperCase().replaceAll(' ', '_');
    const { morning, held } = await begin(series, mean(series), without(OCTOBER, '2022-10-26'));
    const [{ batch }] = (await desk.at('2022-11-02T06:00Z').deliver(series, Object.assign(held, { '2022-11-01': 99 })))
      .loads;
    const published = [await morning('2022-11-02T06:00Z'), await morning('2022-11-03T06:00Z')];
    await causes[cause](series, held, batch);
    const { moved, warnings } = await desk.result({
      kind: 'backtest',
      strategy: series.toLowerCase(),
      to: '2022-11-02',
    });
    expect(moved).not.toEqual([]);
    for (const { asOf, signal, causes: named } of moved)
      expect([signal, named]).toMatchObject([published.find((each) => each.asOf === asOf)?.id, [{ cause, series }]]);
    expect(warnings[0]).toMatch(new RegExp(`published for 2022-11-0.* here. Cause: ${cause} \\(${series}\\)$`));
  });
});

describe('publishing', () => {
  const createRun = async (strategy: string) => {
    const request = { kind: 'live', strategy } as const;
    return desk.platform.store.runs.create(
      request,
      await desk.platform.workspace.strategy(strategy),
      strategyTasks(request),
    );
  };

  it('sets `changed` by what subscribers were last told, across a date that was skipped', async () => {
    const { morning } = await begin('SKIPPED');
    await morning('2022-11-02T06:00Z', { '2022-11-01': 103 });
    expect(await morning('2022-11-04T06:00Z', { '2022-11-02': 98, '2022-11-03': 97 })).toMatchObject({
      side: 'long',
      changed: true,
    });
    expect(await morning('2022-11-08T06:00Z', { '2022-11-04': 103, '2022-11-07': 97 })).toMatchObject({
      side: 'long',
      changed: false,
    });
  });

  it('lets no slow run of an old definition replace the signal of a newer one', async () => {
    const { name } = await begin('EDITED');
    const slow = await createRun(name);
    desk.workspace.write({ [`strategies/${name}.yaml`]: position('EDITED', 110) });
    const { signal } = await desk.run(name);
    await desk.platform.dispatcher.dispatch(await desk.platform.store.runs.openTasks({ runId: slow.id }));
    expect((await desk.finish(slow.id)).result).toEqual({ signal, isNew: false });
  });

  it('is refused to a run that was cancelled at the last moment, and after it a run cannot be cancelled', async () => {
    const { name, morning } = await begin('CANCELLED');
    const { runs, signals } = desk.platform.store;
    const signal = await morning('2022-11-01T06:00Z');
    const publishIn = (run: Awaited<ReturnType<typeof createRun>>) =>
      signals.publish({
        run,
        ...signal,
        onTime: false,
        compose: () => [{ ...signal, id: run.id }],
        repeats: () => false,
      });
    const [before, after] = [await createRun(name), await createRun(name)];
    await runs.end(before.id, 'cancelled', 'cancelled');
    await expect(publishIn(before)).rejects.toThrow('cancelled');
    await publishIn(after);
    await runs.end(after.id, 'cancelled', 'cancelled');
    expect([(await runs.find(after.id))?.status, (await desk.signals(name)).length]).toEqual(['running', 2]);
    await runs.end(after.id, 'failed', 'the test is over');
  });

  it('waits after downtime until the overdue fetch has ended', async () => {
    let reply = Promise.resolve(OCTOBER);
    const vendor = createServer(async (_, response) =>
      response.end(`date,DOWN\n${Object.entries(await reply).join('\n')}\n`),
    );
    await once(vendor.listen(0, '127.0.0.1'), 'listening');
    const schedule = { cron: '0 6 1 1 *', timeZone: 'UTC' };
    desk.workspace.write({
      'feeds/down.yaml': `source: http\nurl: http://127.0.0.1:${(vendor.address() as AddressInfo).port}/a.csv\nschedule: ${JSON.stringify(schedule)}\n`,
      'strategies/down.yaml': position('DOWN'),
    });
    await desk.at('2022-11-01T06:00Z').deliver('DOWN');
    const { database } = desk.platform.store;
    await database.passedDate.create({ data: { strategy: 'down', date: Date.UTC(2022, 9, 31) / 86_400_000 } });
    await database.feedState.update({
      where: { feed: 'down' },
      data: { schedule: JSON.stringify(schedule), nextFetchAt: new Date(0) },
    });

    const asked = once(vendor, 'request');
    reply = asked.then(() => setTimeout(1500, { ...OCTOBER, '2022-11-01': 99, '2022-11-02': 98 }));
    const stop = await desk.at('2022-11-03T06:00Z').start(SchedulerModule);
    await expect.poll(() => desk.signals('down'), { timeout: 30_000 }).not.toEqual([]);
    await stop();
    vendor.close();
    expect(await desk.signals('down')).toMatchObject([{ asOf: '2022-11-02', price: 98, corrects: null }]);
  });
});
