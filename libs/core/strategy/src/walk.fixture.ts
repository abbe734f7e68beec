import { parseDay, type Frequency, type SourceSeries } from '@leadline/domain';
import { cpuEngine, trainPopulation } from '@leadline/neural';
import { planLoad, type Histories, type History } from '@leadline/series';
import { simulatedFiles, type PlantedSignals } from '@leadline/simulator';
import { parse } from 'yaml';
import { checkStrategy } from './check';
import { computeFeatures } from './features';
import { fitNetworks } from './models/network/fit';
import { strategySchema, type Strategy } from './schema';
import * as steps from './models/network/search-step';
import type { ResolvedStrategy } from './compiled-strategy';
import { runBacktest } from './record/backtest';
import { draftNetworks, fitRegimes, predictSegments, type Refit } from './refit';
import { planRefits } from './segments';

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

/** The services' steps, one after another in this thread, `perJob` refits at a time. */
export async function walkOf(setup: ResolvedStrategy, histories: Histories, to: number, perJob = 5) {
  const { strategy } = setup;
  const all: Refit[] = planRefits(setup, histories, { to });
  const segments = [];
  for (let start = 0; start < all.length; start += perJob) {
    const refits = all.slice(start, start + perJob);
    const features = computeFeatures(
      setup,
      histories,
      refits.flatMap(({ dates }) => dates),
    );
    if (strategy.regime)
      fitRegimes(
        setup,
        strategy.regime,
        features,
        refits.map(({ dates }) => dates[0]),
      ).forEach((fit, at) => (refits[at].regime = fit));
    if (strategy.network) {
      const drafts = draftNetworks(setup, strategy.network, features, refits);
      const fits = await fitNetworks(strategy, drafts, {
        ...steps,
        train: (members) => trainPopulation(cpuEngine(), members),
      });
      fits.forEach((fit, at) => (refits[at].network = fit));
    }
    segments.push(...predictSegments(setup, features, refits));
  }
  return { setup, histories, segments, refits: all };
}

export async function backtest(yaml: string, histories: History[], to: string, assets: string[] = []) {
  const walk = await walkOf({ strategy: strategyOf(yaml), assets }, byNameOf(histories), parseDay(to));
  const terms = { variantsTried: 1, revised: Object.fromEntries(histories.map(({ name }) => [name, false])) };
  return runBacktest({ ...walk, terms }, { from: -Infinity, knownBy: FAR_FUTURE, fits: walk.refits.at(-1)!, live: [] });
}
