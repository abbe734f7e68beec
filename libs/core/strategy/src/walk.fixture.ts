import { parseDay, type Frequency, type SourceSeries } from '@leadline/domain';
import { cpuEngine, trainPopulation } from '@leadline/neural';
import { planLoad, type Histories, type History } from '@leadline/series';
import { simulatedFiles, type PlantedSignals } from '@leadline/simulator';
import { parse } from 'yaml';
import { checkStrategy } from './check';
import { computeFeatures } from './features';
import { fitModel, predictModel } from './graph/refit';
import { listOutputKeys, loadOutputs, loadRefits, planTraining, trainModel, type ModelWorkers } from './graph/training';
import type { Predictions } from './predictions';
import { strategySchema, type Strategy } from './schema';
import * as steps from './models/network/search-step';
import type { ResolvedStrategy } from './compiled-strategy';
import { runBacktest } from './record/backtest';
import { planRefits } from './graph/segments';

const FAR_FUTURE = parseDay('2100-01-01');

export function strategyOf(yaml: string): Strategy {
  const definition = strategySchema.parse(parse(yaml));
  const problems = checkStrategy(definition);
  if (problems.length > 0) throw new Error(JSON.stringify(problems));
  return { name: 'test', ...definition };
}

export function historyOf(series: SourceSeries, lag = 0): History {
  const { rows } = planLoad(undefined, series, { lag, today: FAR_FUTURE, restate: false });
  return {
    name: series.name,
    frequency: series.frequency,
    feed: 'test',
    lag,
    staleAfter: series.frequency === 'daily' ? 14 : 200,
    simulated: true,
    ...rows,
  };
}

export function seriesOf(name: string, frequency: Frequency, periods: number[], values: number[]): SourceSeries {
  return { name, frequency, periods: Int32Array.from(periods), values: Float64Array.from(values) };
}

export const byNameOf = (histories: History[]): Map<string, History> =>
  new Map(histories.map((history) => [history.name, history]));

/** The example's simulated feeds. */
export function simulatedHistories(seed: number, planted?: PlantedSignals): History[] {
  return Object.entries(simulatedFiles(seed, planted)).flatMap(([path, text]) => {
    const [[, ...names], ...rows] = text
      .trim()
      .split('\n')
      .map((line) => line.split(','));
    const isMonthly = path.includes('monthly');
    const periods = rows.map(([day]) => parseDay(day));
    return names.map((name, at) =>
      historyOf(
        seriesOf(
          name,
          isMonthly ? 'monthly' : 'daily',
          periods,
          rows.map((row) => Number(row[at + 1])),
        ),
        isMonthly ? 45 : 0,
      ),
    );
  });
}

/** As in the store, the first value to be written stays. */
class MemoryShelf<Value> {
  readonly values = new Map<string, Value>();

  async get(keys: string[]) {
    return new Map(keys.filter((key) => this.values.has(key)).map((key) => [key, this.values.get(key)!]));
  }

  async require(keys: string[]) {
    if (!keys.every((key) => this.values.has(key))) throw new Error('a task ran before one that it needs');
    return keys.map((key) => this.values.get(key)!);
  }

  async put(entries: [string, Value][]) {
    for (const [key, value] of entries) if (!this.values.has(key)) this.values.set(key, value);
  }
}

export const memoryCache = () => ({ fits: new MemoryShelf<object>(), outputs: new MemoryShelf<Predictions>() });

const IN_THIS_THREAD: ModelWorkers = {
  fitModel: async (...args) => fitModel(...args),
  predictModel: async (...args) => predictModel(...args),
  networks: { ...steps, train: (members) => trainPopulation(cpuEngine(), members) },
};

/** The planner's tasks, done in this thread. The last that is free to start goes first, so a missing wait shows. */
export async function walkOf(setup: ResolvedStrategy, histories: Histories, to: number, cache = memoryCache()) {
  const segments = planRefits(setup, histories, { to });
  const cached = { fits: new Set(cache.fits.values.keys()), outputs: new Set(cache.outputs.values.keys()) };
  const { chunks, tasks } = planTraining(setup, segments, cached);
  const features = chunks.map((chunk) =>
    computeFeatures(
      setup,
      histories,
      chunk.flatMap(({ dates }) => dates),
    ),
  );
  for (const done = new Set<number>(); done.size < tasks.length;) {
    const next = tasks.findLastIndex(({ waitsFor }, at) => !done.has(at) && waitsFor.every((each) => done.has(each)));
    await trainModel(tasks[next], features[tasks[next].chunk], cache, IN_THIS_THREAD);
    done.add(next);
  }
  const refits = await loadRefits(cache, segments, Object.keys(segments[0].keys));
  const outputs = await loadOutputs(cache, listOutputKeys(segments));
  return { setup, histories, dates: segments.map(({ dates }) => dates), outputs, refits, tasks };
}

export async function backtest(yaml: string, histories: History[], to: string, assets: string[] = []) {
  const walk = await walkOf({ strategy: strategyOf(yaml), assets }, byNameOf(histories), parseDay(to));
  const terms = { variantsTried: 1, revised: Object.fromEntries(histories.map(({ name }) => [name, false])) };
  return runBacktest(
    { ...walk, terms },
    { from: -Infinity, knownBy: FAR_FUTURE, fits: walk.refits.at(-1)!.fits, live: [] },
  );
}
