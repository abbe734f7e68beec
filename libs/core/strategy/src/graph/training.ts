import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import type { FeatureSet } from '../features';
import type { Trainer } from '../models/kind';
import type { NetworkTrainer } from '../models/network/fit';
import { modelKind } from '../models/registry';
import type { ModelOutputs, Predictions } from '../predictions';
import { isUnfit } from '../unfit';
import type { fitModel, predictModel, Refit } from './refit';
import type { Segment } from './segments';

/** One model's work on some refits. */
export interface ModelWork {
  model: string;
  segments: Segment[];
  /** The keys of the walk-forward predictions that it trains on, by model. */
  walks: Record<string, string[]>;
}

export interface ModelTask extends ModelWork {
  trainer: Trainer;
  /** Which of the plan's chunks has its features. */
  chunk: number;
  /** The positions of the tasks that it waits for, which all come before it. */
  waitsFor: number[];
}

/** The keys that the cache holds already. */
export interface CachedKeys {
  fits: ReadonlySet<string>;
  outputs: ReadonlySet<string>;
}

/** Splits the work that is not in the cache into chunks of refits, with a task for each model that a chunk needs. */
export function planTraining(
  setup: ResolvedStrategy,
  segments: Segment[],
  cached: CachedKeys,
): { chunks: Segment[][]; tasks: ModelTask[] } {
  const compiled = compileStrategy(setup);
  const lacksFit = ({ keys }: Segment, model: string): boolean => !cached.fits.has(keys[model].fit);
  const lacks = (segment: Segment, model: string): boolean =>
    lacksFit(segment, model) || !cached.outputs.has(segment.keys[model].outputs);
  const models = compiled.models.filter(({ name }) => segments.some((segment) => lacks(segment, name)));
  const open = segments.filter((segment) => models.some(({ name }) => lacks(segment, name)));

  // A GPU's population must stay whole. Otherwise the slowest model sets the size.
  const onGpu = models.filter(({ name }) => compiled.gpuModels.includes(name));
  const size = Math.min(
    ...(onGpu.length > 0 ? onGpu : models).map((model) => modelKind(model.settings).refitsPerJob(model)),
  );
  // The latest refits have the most data, so starting with them leaves the short jobs to even out the end.
  const chunks = Array.from({ length: Math.ceil(open.length / size) }, (_, at) =>
    open.slice(at * size, (at + 1) * size),
  ).reverse();

  const tasks: ModelTask[] = [];
  for (const model of models) {
    const walked = compiled.walkedAncestorsOf(model).map(({ name }) => name);
    const ancestors = compiled.ancestorsOf(model).map(({ name }) => name);
    const above = [...tasks.entries()].filter(([, task]) => ancestors.includes(task.model));
    const trainer = modelKind(model.settings).trainer(model.settings);
    chunks.forEach((all, chunk) => {
      const own = all.filter((segment) => lacks(segment, model.name));
      if (own.length === 0) return;
      const soFar = segments.slice(0, segments.indexOf(own[own.length - 1]) + 1);
      const isNeeded = (task: ModelTask): boolean =>
        task.chunk === chunk || (task.chunk > chunk && walked.includes(task.model));
      tasks.push({
        model: model.name,
        segments: own,
        walks: listOutputKeys(soFar, walked),
        // Predictions run on the CPU, so a fit that exists needs no GPU.
        trainer: trainer === 'cuda' && !own.some((segment) => lacksFit(segment, model.name)) ? 'cpu' : trainer,
        chunk,
        waitsFor: above.filter(([, task]) => isNeeded(task)).map(([position]) => position),
      });
    });
  }
  return { chunks, tasks };
}

/** Values by key, of which the first to be written stays. */
interface Shelf<Value> {
  get(keys: string[]): Promise<Map<string, Value>>;
  require(keys: string[]): Promise<Value[]>;
  put(entries: [key: string, value: Value][]): Promise<void>;
}

export interface ModelCache {
  fits: Shelf<object>;
  outputs: Shelf<Predictions>;
}

type Pooled<Call extends (...args: never[]) => unknown> = (...args: Parameters<Call>) => Promise<ReturnType<Call>>;

/** Where a task's computing is done. */
export interface ModelWorkers {
  fitModel: Pooled<typeof fitModel>;
  predictModel: Pooled<typeof predictModel>;
  /** A service that trains no networks has none. */
  networks?: NetworkTrainer;
}

/** The segments' dates, with whichever of these models' fits the cache has. */
export async function loadRefits(cache: ModelCache, segments: Segment[], models: string[]): Promise<Refit[]> {
  const found = await cache.fits.get(segments.flatMap(({ keys }) => models.map((name) => keys[name].fit)));
  return segments.map(({ dates, keys }) => ({
    dates,
    fits: new Map(
      models.flatMap((name) => {
        const fit = found.get(keys[name].fit);
        return fit ? [[name, fit] as const] : [];
      }),
    ),
  }));
}

/** The keys of these models' predictions over the segments. By default, of all the models. */
export function listOutputKeys(
  segments: Segment[],
  models = Object.keys(segments.at(0)?.keys ?? {}),
): Record<string, string[]> {
  return Object.fromEntries(models.map((name) => [name, segments.map(({ keys }) => keys[name].outputs)]));
}

export async function loadOutputs(cache: ModelCache, keys: Record<string, string[]>): Promise<ModelOutputs> {
  const outputs = new Map<string, Predictions[]>();
  for (const [name, own] of Object.entries(keys)) outputs.set(name, await cache.outputs.require(own));
  return outputs;
}

/** Does one task: fits the model where the cache has no fit, and stores its predictions. Doing it twice does no harm. */
export async function trainModel(
  { model: name, segments, walks }: ModelWork,
  features: FeatureSet,
  cache: ModelCache,
  workers: ModelWorkers,
): Promise<void> {
  const compiled = compileStrategy(features.setup);
  const model = compiled.model(name);
  const kind = modelKind(model.settings);
  const withStates = compiled.ancestorsOf(model).filter(({ settings }) => modelKind(settings).states);
  const needed = [...withStates.map((each) => each.name), name];
  const outputs = await loadOutputs(cache, walks);
  let refits = await loadRefits(cache, segments, needed);

  const open = [...refits.keys()].filter((at) => !refits[at].fits.has(name));
  if (open.length > 0) {
    let fits = await workers.fitModel(
      features,
      name,
      open.map((at) => refits[at]),
      outputs,
    );
    if (kind.train) {
      if (!workers.networks) throw new Error(`the model ${name} came to a service that trains no networks`);
      const trained = await kind.train(
        model,
        fits.filter((draft) => !isUnfit(draft)),
        workers.networks,
      );
      let next = 0;
      fits = fits.map((draft) => (isUnfit(draft) ? draft : trained[next++]));
    }
    await cache.fits.put(open.map((at, position) => [segments[at].keys[name].fit, fits[position]]));
    // Two workers may have had this job, and two GPUs do not train the same weights, so the stored ones are read back.
    refits = await loadRefits(cache, segments, needed);
  }
  const predictions = await workers.predictModel(features, name, refits, outputs);
  await cache.outputs.put(segments.map(({ keys }, at) => [keys[name].outputs, predictions[at]]));
}
