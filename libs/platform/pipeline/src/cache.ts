import type { TrainedMember } from '@leadline/neural';
import type { Artifacts, Store } from '@leadline/store';
import {
  hashJson,
  loadRefits,
  storedFitKey,
  type CachedKeys,
  type Choices,
  type FeatureTables,
  type Fits,
  type ModelKeys,
  type Predictions,
  type Segment,
} from '@leadline/strategy';

function listKeys(segments: Segment[], kind: keyof ModelKeys): string[] {
  return segments.flatMap(({ keys }) => Object.values(keys).map((own) => own[kind]));
}

/** What each stage leaves for the next, and for later runs. */
export class Cache {
  /** By a key that begins with the run's id. */
  readonly features: Artifacts<FeatureTables>;
  /** Of every kind of model, by the keys of a `Segment` or by `storedFitKey`. */
  readonly fits: Artifacts<object>;
  /** Finished members of a job in progress, so that it can resume. */
  readonly members: Artifacts<TrainedMember>;
  /** One model's predictions for one refit. */
  readonly outputs: Artifacts<Predictions>;
  readonly portfolios: Artifacts<Choices>;

  constructor(store: Store) {
    this.features = store.artifacts('features');
    this.fits = store.artifacts('fit');
    this.members = store.artifacts('member');
    this.outputs = store.artifacts('predictions');
    this.portfolios = store.artifacts('portfolios');
  }

  /** Which of the segments' fits and predictions exist. Those stay until the run has ended. */
  async reserve(segments: Segment[]): Promise<CachedKeys> {
    return {
      fits: await reserve(this.fits, listKeys(segments, 'fit')),
      outputs: await reserve(this.outputs, listKeys(segments, 'outputs')),
    };
  }

  /** The segments whose portfolios no run has solved. The others stay until the run has ended. */
  async reservePortfolios(segments: Segment[]): Promise<Segment[]> {
    const solved = await reserve(
      this.portfolios,
      segments.flatMap(({ portfolios }) => portfolios ?? []),
    );
    return segments.filter(({ portfolios }) => portfolios !== undefined && !solved.has(portfolios));
  }

  /** Removes the feature tables and checkpoints that served one run alone. */
  async clearRun(runId: string): Promise<void> {
    await Promise.all([this.features.removePrefixed(runId), this.members.removePrefixed(runId)]);
  }

  /** Every model of one refit. */
  async loadFits(segment: Segment): Promise<Fits> {
    const [{ fits }] = await loadRefits(this, [segment], Object.keys(segment.keys));
    return fits;
  }

  /**
   * Keeps for good the models that a signal rests on, and gives the key for its lineage. Under that key, a later release
   * finds them whatever has become of cache keys. The refit before is kept for the signal's explanation, and all those
   * of `gpuModels`, since a GPU would not train quite the same again.
   */
  async keepForSignal(segments: Segment[], gpuModels: string[]): Promise<string> {
    const latest = segments[segments.length - 1];
    const key = hashJson(listKeys([latest], 'fit'));
    const stored = Object.keys(latest.keys).map((name) => storedFitKey(key, name));
    if ((await this.fits.present(stored)).size < stored.length)
      await this.fits.put([...(await this.loadFits(latest))].map(([name, fit]) => [storedFitKey(key, name), fit]));
    const onGpu = segments.flatMap(({ keys }) => gpuModels.map((name) => keys[name].fit));
    await this.fits.keep([...stored, ...onGpu, ...listKeys(segments.slice(-2), 'fit')]);
    await this.outputs.keep(listKeys(segments.slice(-2), 'outputs'));
    return key;
  }

  /** Those of these models that a signal has stored. `key` is its `lineage.model`. */
  async loadSignalFits(key: string, models: string[]): Promise<Fits> {
    const found = await this.fits.get(models.map((name) => storedFitKey(key, name)));
    return new Map(
      models.flatMap((name) => {
        const fit = found.get(storedFitKey(key, name));
        return fit ? [[name, fit] as const] : [];
      }),
    );
  }
}

async function reserve(
  artifacts: Pick<Artifacts<never>, 'markUsed' | 'present'>,
  keys: string[],
): Promise<Set<string>> {
  if (keys.length === 0) return new Set();
  await artifacts.markUsed(keys);
  return artifacts.present(keys);
}
