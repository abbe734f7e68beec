import { isDeepStrictEqual } from 'node:util';
import { dayAt, toDecision, formatDay, seededRandom, type Backtest, type Random } from '@leadline/domain';
import { expect, it } from 'vitest';
import { feedOf, madeUpCloses, Rehearsal, type Closes } from './rehearsal.fixture';

const HOUR = 3_600_000;
/** Both New York and Auckland change their clocks in these months. */
const [START, END] = [Date.parse('2022-09-12T05:00Z'), Date.parse('2022-11-12T00:00Z')];

const STRATEGIES = {
  london: `decide: { every: day, from: 2022-09-05, cutoff: '22:00', timeZone: Europe/London }
assets: [PRICE]
features: { mood: '"auckland.rising"' }
signal: { type: holdings, from: (mood - 0.4) + diff(asset) / 10, band: 0.2 }`,
  'new-york': `decide: { every: day, from: 2022-09-01, cutoff: '18:00', timeZone: America/New_York }
features: {}
signal:
  type: position
  from: (PRICE - rolling_mean(PRICE, 5)) * 1000
  target: { type: settlement, contract: quarter+1, price: PRICE, spot: PRICE }`,
  auckland: `decide: { every: day, from: 2022-09-01, timeZone: Pacific/Auckland }
features: {}
signal:
  type: regime
  from: (diff(PRICE) > 0) * 0.6 + (diff(STOCKS) > 0) * 0.3
  state: rising
  otherwise: falling
  enter: [{ above: 0.5, for: 2 }]
  exit: [{ below: 0.5, for: 2 }]`,
  tokyo: `decide: { every: week, from: 2022-08-01, cutoff: '09:00', timeZone: Asia/Tokyo }
refit: { every: week }
features: { step: diff(PRICE), stocks: diff(STOCKS), up: 'diff(PRICE, 5) > 0' }
models: { fit: { type: linear, target: { type: next, of: up }, inputs: [step, stocks], minimumRows: 10 } }
signal: { type: forecast }`,
};

const CHANCE_OF_A_RUN = { 'new-york': 0.6, auckland: 0.35, london: 0.3, tokyo: 0.15 };

/** Sends a file of closes, with a vendor's usual faults. */
class Vendor {
  readonly sent: Closes;
  private silentUntil = 0;
  private misprint?: string;

  constructor(
    private readonly closes: Closes,
    private readonly random: Random,
    /** Hours from the start of a period until its value is ready. */
    private readonly delay: number,
  ) {
    this.sent = Object.fromEntries(this.readyAt(START).map((day) => [day, closes[day]]));
  }

  fileAt(now: number): Closes {
    const { random, sent, closes } = this;
    const happens = (chance: number) => random.uniform() < chance;
    if (happens(0.05)) this.silentUntil = now + 96 * HOUR * random.uniform();
    if (now < this.silentUntil) return sent;

    if (this.misprint && happens(0.6)) [sent[this.misprint], this.misprint] = [closes[this.misprint], undefined];
    for (const day of this.readyAt(now).filter((each) => !(each in sent))) {
      if (happens(0.08)) continue;
      const previous = Object.keys(sent).sort().at(-1)!;
      if (happens(0.15)) sent[previous] = Number(sent[previous].toFixed(1));
      if (happens(0.25)) this.misprint = day;
      sent[day] = Number((closes[day] + (this.misprint === day ? 3 * random.normal() : 0)).toFixed(2));
    }
    return sent;
  }

  private readyAt(now: number): string[] {
    return Object.keys(this.closes).filter((day) => Date.parse(day) + this.delay * HOUR <= now);
  }
}

// LEADLINE_TEST_SEEDS=1,2,3 plays other lives.
it.each((process.env.LEADLINE_TEST_SEEDS ?? '1').split(',').map(Number))(
  "keeps the past in place through months of a desk's life, with seed %i",
  async (seed) => {
    const random = seededRandom(seed);
    const mondays = Object.entries(madeUpCloses('2022-01-03', '2022-12-01', seed + 1)).filter((_, at) => at % 5 === 0);
    const vendors = {
      PRICE: new Vendor(madeUpCloses('2022-01-03', '2022-12-01', seed), random, 21),
      STOCKS: new Vendor(Object.fromEntries(mondays), random, 9 * 24),
    };
    const desk = await Rehearsal.open({
      ...feedOf('PRICE'),
      ...feedOf('STOCKS', 'series: { STOCKS: { lag: 3d } }'),
      ...Object.fromEntries(Object.entries(STRATEGIES).map(([name, text]) => [`strategies/${name}.yaml`, text])),
    });
    /** The signals between these positions of the ledger rest on a batch that was then withdrawn. */
    const withdrawn: [from: number, until: number][] = [];

    const expectThePastInPlace = async (strategy: string) => {
      const { decisions, moved }: Backtest = await desk.result({ kind: 'backtest', strategy, to: '2023-01-01' });
      const onTime = (await desk.signals(strategy)).filter((each) => !each.expiredAtPublication && !each.knownOn);
      const differing = onTime.filter(
        (signal) =>
          !isDeepStrictEqual(
            toDecision(signal),
            decisions.find(({ asOf }) => asOf === signal.asOf),
          ),
      );
      const isExcused = (ledger: number) => withdrawn.some(([from, until]) => ledger >= from && ledger < until);
      expect(differing.filter(({ lineage }) => !isExcused(lineage.ledger))).toEqual([]);
      expect(moved?.map(({ signal, causes }) => [signal, new Set(causes.map(({ cause }) => cause))])).toEqual(
        differing.filter(({ corrects }) => !corrects).map(({ id }) => [id, new Set(['withdrawal'])]),
      );
    };

    try {
      let deliveries = 0;
      for (let now = START, step = 0; now < END; now += Math.round(HOUR * 44 * random.uniform() ** 1.5), step++) {
        const { loads } = await desk.at(now).deliver('PRICE', vendors.PRICE.fileAt(now));
        if (step % 4 === 0) await desk.deliver('STOCKS', vendors.STOCKS.fileAt(now));
        // A run with no new data mostly repeats the last, so those are the ones to skip.
        const keenness = loads.length > 0 ? 1 : 0.25;
        for (const [strategy, chance] of Object.entries(CHANCE_OF_A_RUN))
          if (random.uniform() < chance * keenness) await desk.run(strategy);

        if (loads.length > 0 && ++deliveries % 17 === 0) {
          // The past is checked just before each withdrawal too, which would excuse some of it.
          await expectThePastInPlace(withdrawn.length % 2 === 0 ? 'new-york' : 'london');
          await desk.result({ kind: 'ingest', amend: { action: 'withdraw', batch: loads[0].batch } });
          withdrawn.push([loads[0].batch, await desk.platform.store.series.ledgerPosition()]);
        }
      }
      for (const strategy of Object.keys(STRATEGIES)) await expectThePastInPlace(strategy);

      const signals = await desk.signals();
      for (const { id } of signals)
        expect(await desk.result({ kind: 'replay', signal: id })).toMatchObject({ ok: true, differences: [] });
      // The life must have been eventful, or the test would show nothing.
      expect(signals.at(-1)!.asOf > formatDay(dayAt(new Date(END)) - 10)).toBe(true);
      expect(signals.filter(({ knownOn }) => knownOn).length).toBeGreaterThan(5);
      expect(signals.filter(({ tradable }) => tradable === false).length).toBeGreaterThan(0);
      expect(withdrawn.length).toBeGreaterThan(0);
    } finally {
      await desk.close();
    }
  },
  600_000,
);
