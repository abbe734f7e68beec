import {
  didYouMean,
  formatDay,
  parseDay,
  Refusal,
  Waiting,
  type Day,
  type RunRequest,
  type Stage,
} from '@leadline/domain';
import { pinnedHistories, planOf, Platform, type Chunk } from '@leadline/pipeline';
import { nowOf, todayOf } from '@leadline/runtime';
import { lastRelease, type Histories } from '@leadline/series';
import type { NewTask, Pin, Run } from '@leadline/store';
import {
  dateOnOrAfter,
  dateOnOrBefore,
  lastPassedDay,
  CompiledStrategy,
  type Segment,
  type Strategy,
} from '@leadline/strategy';
import { Injectable } from '@nestjs/common';
import { adviceFor } from './missing-series';

type FreshRequest = Extract<RunRequest, { strategy: string }>;
type LookBack = Extract<RunRequest, { kind: 'replay' | 'explain' | 'scrambled' }>;

/** Pins the data that a run may see, and lays out the work that is not in the cache. */
@Injectable()
export class PlannerService {
  constructor(private readonly platform: Platform) {}

  async plan({ id, request, strategy }: Run): Promise<{ pin: Pin; tasks: NewTask[] }> {
    if (request.kind === 'ingest' || !strategy) throw new Error(`run ${id} has no strategy to plan`);
    if (request.kind === 'study') return this.planStudy(request, strategy);
    const { store, numerics, cache } = this.platform;
    const pin = 'strategy' in request ? await this.pinNow(request, strategy) : await this.pinAgain(request, id);
    const setup = { strategy, assets: pin.assets };
    const histories = await pinnedHistories(store, pin);
    if (request.kind === 'live') {
      const reason = (await numerics.run('computeFeatures', setup, histories, [pin.to])).blocked.get(pin.to);
      if (reason) throw new Waiting(`no signal for ${formatDay(pin.to)}: ${reason}`);
    }

    const segments = await numerics.run('planRefits', setup, histories, pin);
    const reusesWeights = request.kind === 'replay' && strategy.network?.device === 'cuda';
    if (reusesWeights) await this.lendWeights(request.signal, segments[0]);
    const chunks = chunksOf(id, strategy, await cache.reserve(segments));
    const tasks = stagesOf(strategy, reusesWeights).flatMap((stage) =>
      chunks.map((payload): NewTask => ({ stage, payload })),
    );
    return { pin, tasks: [...tasks, { stage: 'publisher', payload: {} }] };
  }

  /** A GPU never trains quite the same twice, so a replay takes the signal's own network and makes all else afresh. */
  private async lendWeights(signal: string, { modelKey }: Segment): Promise<void> {
    const { store, cache } = this.platform;
    const [network] = await cache.networks.require([(await store.signals.find(signal))?.lineage.model ?? '']);
    await cache.networks.put([[modelKey, network]]);
  }

  /** A study is one task, and never reaches the publisher. */
  private async planStudy(request: FreshRequest, strategy: Strategy): Promise<{ pin: Pin; tasks: NewTask[] }> {
    if (!strategy.study)
      throw new Refusal(
        `there is no study to replicate, because its file has no \`study:\` key. \`leadline backtest ${strategy.name}\` scores it`,
      );
    return { pin: await this.pinNow(request, strategy), tasks: [{ stage: 'ann-trainer', payload: {} }] };
  }

  private async pinNow(request: FreshRequest, strategy: Strategy): Promise<Pin> {
    const { store, workspace } = this.platform;
    const ledger = await store.series.ledgerPosition();
    const assets = await this.assetsOf(strategy);
    const compiled = new CompiledStrategy(strategy, assets);
    const series = await store.series.find(compiled.allSeries);
    const required = [...compiled.requiredSeries, ...assets.filter((asset) => !strategy.optional.includes(asset))];
    const missing = required.filter((name) => !series.some((found) => found.name === name));
    if (missing.length > 0) {
      const known = [...(await store.series.names()), ...compiled.features.keys()];
      throw new Waiting(
        `waiting for data: ${missing.join(', ')}.${(await adviceFor(missing, workspace)) || didYouMean(missing[0], known)}`,
      );
    }

    const asked = request.kind === 'backtest' ? request.to : 'asOf' in request ? request.asOf : undefined;
    let day = this.dayOf(request, strategy, asked);
    if (asked === undefined && request.kind !== 'live')
      day = Math.min(day, endOfData(strategy, required, await store.series.histories(series, ledger)));
    const to = dateOnOrBefore(strategy.decide.every, day);
    if (to < parseDay(strategy.decide.from))
      throw new Refusal(
        `there is no decision date by ${formatDay(day)}: the schedule begins on ${strategy.decide.from} (decide.from)`,
      );
    return { ledger, series, assets, to, from: request.kind === 'export' ? to : undefined };
  }

  private dayOf(request: FreshRequest, strategy: Strategy, asked: string | undefined): Day {
    const { settings } = this.platform;
    const passed = lastPassedDay(strategy.decide, nowOf(settings));
    if (asked === undefined) return passed;
    const latest = Math.max(passed, todayOf(settings));
    if (request.kind === 'live' && parseDay(asked) > latest) throw new Refusal(`${asked} is in the future`);
    return Math.min(parseDay(asked), latest);
  }

  private async assetsOf({ assets = [] }: Strategy): Promise<string[]> {
    if (Array.isArray(assets)) return assets;
    const names = (await this.platform.store.series.ofFeed(assets.feed)).map(({ name }) => name);
    if (names.length === 0) throw new Waiting(`waiting for data: the feed ${assets.feed} has no series`);
    return names;
  }

  /** The pin of the run that made a signal or a backtest. */
  private async pinAgain(request: LookBack, runId: string): Promise<Pin> {
    const { runs, signals } = this.platform.store;
    const earlier = await runs.find(
      'signal' in request ? ((await signals.find(request.signal))?.lineage.run ?? '') : request.backtest,
    );
    if (!earlier) throw new Refusal('the run to look back at is gone');
    const { pin, setup } = planOf(earlier);
    const { signal, decide } = setup.strategy;
    if (request.kind === 'explain') return { ...pin, from: dateOnOrBefore(decide.every, pin.to - 1) };

    const date = request.kind === 'replay' ? pin.to : parseDay(request.asOf);
    // A regime's state depends on every decision before it. Any other decision needs only its own refit.
    const fresh = { ...pin, salt: runId, from: signal.type === 'regime' ? undefined : date };
    // The scrambled run goes on past the date, so that the future is there for a leak to find.
    return request.kind === 'replay'
      ? fresh
      : { ...fresh, scrambleAfter: date, to: Math.min(pin.to, dateOnOrAfter(decide.every, date + 31)) };
  }
}

/** The first decision date by which some required series had made its last release. */
function endOfData({ decide }: Strategy, required: string[], histories: Histories): Day {
  const ends = required.flatMap((name) => histories.get(name) ?? []).map(lastRelease);
  return ends.length === 0 ? Infinity : dateOnOrAfter(decide.every, Math.min(...ends));
}

function stagesOf({ regime, network }: Strategy, onlyPredicts: boolean): Stage[] {
  const stages: Stage[] = regime ? ['features', 'hmm-trainer'] : ['features'];
  if (network) stages.push(network.device === 'cuda' && !onlyPredicts ? 'ann-trainer-cuda' : 'ann-trainer');
  return stages;
}

/** Jobs of about a second, or for a GPU as many refits as possible. No result depends on the size. */
function refitsPerJob({ network, search }: Strategy): number {
  if (!network) return 32;
  if (network.device === 'cuda') return 256;
  if (network.type === 'lstm') return 1;
  return search.enabled && search.network.length > 0 ? 2 : 8;
}

function chunksOf(runId: string, strategy: Strategy, segments: Segment[]): Chunk[] {
  const size = refitsPerJob(strategy);
  // The latest refits have the most data, so starting with them leaves the short jobs to even out the end.
  return Array.from({ length: Math.ceil(segments.length / size) }, (_, index) => ({
    features: `${runId}.${index}.`,
    segments: segments.slice(index * size, (index + 1) * size),
  })).reverse();
}
