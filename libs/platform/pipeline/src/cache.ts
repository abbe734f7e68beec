import type { TrainedMember } from '@leadline/neural';
import type { Artifacts, Store } from '@leadline/store';
import {
  hashOf,
  type Choices,
  type FeatureTables,
  type Fits,
  type NetworkFit,
  type Predictions,
  type RegimeFit,
  type Segment,
  type SignalRule,
  type Unfit,
} from '@leadline/strategy';

/** The work of one job in the features stage and in each training stage. */
export interface Chunk {
  /** The key of its feature tables. It begins with the run's id. */
  features: string;
  segments: Segment[];
}

export function portfoliosKey({ key }: Segment, signal: SignalRule): string {
  return hashOf(key, signal);
}

/** What each stage leaves for the next, and for later runs. */
export class Cache {
  readonly features: Artifacts<FeatureTables>;
  /** By `modelKey`. */
  readonly regimes: Artifacts<RegimeFit | Unfit>;
  /** By `modelKey`. */
  readonly networks: Artifacts<NetworkFit | Unfit>;
  /** Finished members of a job in progress, so that it can resume. */
  readonly members: Artifacts<TrainedMember>;
  /** By `key`. */
  readonly predictions: Artifacts<Predictions>;
  /** By `portfoliosKey`. */
  readonly portfolios: Artifacts<Choices>;

  constructor(store: Store) {
    this.features = store.artifacts('features');
    this.regimes = store.artifacts('regime');
    this.networks = store.artifacts('network');
    this.members = store.artifacts('member');
    this.predictions = store.artifacts('predictions');
    this.portfolios = store.artifacts('portfolios');
  }

  /** The segments that have no predictions yet. What the cache has of any of them stays until the run has ended. */
  async reserve(segments: Segment[]): Promise<Segment[]> {
    for (const [artifacts, keys] of this.keysOf(segments)) await artifacts.markUsed(keys);
    const cached = await this.predictions.present(segments.map(({ key }) => key));
    return segments.filter(({ key }) => !cached.has(key));
  }

  /** The segments whose portfolios no run has solved. The others stay until the run has ended. */
  async reservePortfolios(segments: Segment[], signal: SignalRule): Promise<Segment[]> {
    const keys = segments.map((segment) => portfoliosKey(segment, signal));
    await this.portfolios.markUsed(keys);
    const solved = await this.portfolios.present(keys);
    return segments.filter((_, at) => !solved.has(keys[at]));
  }

  /** Removes the feature tables and checkpoints that served one run alone. */
  async clearRun(runId: string): Promise<void> {
    await Promise.all([this.features.removePrefixed(runId), this.members.removePrefixed(runId)]);
  }

  /** Keeps the models that a signal's explanation reads, its own and those before, since a GPU would not train quite the same again. */
  async keepForSignal(segments: Segment[]): Promise<void> {
    for (const [artifacts, keys] of this.keysOf(segments.slice(-2))) await artifacts.keep(keys);
  }

  async fitsOf<Keyed extends Pick<Segment, 'modelKey'>>(segments: Keyed[]): Promise<(Keyed & Fits)[]> {
    const keys = segments.map(({ modelKey }) => modelKey);
    const [regimes, networks] = await Promise.all([this.regimes.get(keys), this.networks.get(keys)]);
    return segments.map((segment) => ({
      ...segment,
      regime: regimes.get(segment.modelKey),
      network: networks.get(segment.modelKey),
    }));
  }

  private keysOf(segments: Segment[]): [Pick<Artifacts<never>, 'markUsed' | 'keep'>, string[]][] {
    const models = segments.map(({ modelKey }) => modelKey);
    return [
      [this.regimes, models],
      [this.networks, models],
      [this.predictions, segments.map(({ key }) => key)],
    ];
  }
}
