import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import { modelKind } from '../models/registry';
import type { Fits } from '../predictions';
import { isUnfit, type Unfit } from '../unfit';

/**
 * One refit's models as files, by path: a folder for each, and `graph.json`, which says how they fit together.
 * The model named `network` is written at the top, where `tf.loadLayersModel` is pointed for a single network.
 */
export function exportModels(setup: ResolvedStrategy, fits: Fits): { files: Map<string, Uint8Array> } | Unfit {
  const { models, source, signalModels } = compileStrategy(setup);
  const why = signalModels.map(({ name }) => fits.get(name)).find(isUnfit);
  if (why) return why;

  const files = new Map<string, Uint8Array>();
  const write = (path: string, content: Uint8Array | object): unknown =>
    files.set(
      path,
      content instanceof Uint8Array ? content : new TextEncoder().encode(JSON.stringify(content, null, 2)),
    );
  const described = models.map((model) => {
    const { name, settings, target } = model;
    const fit = fits.get(name);
    const own = fit && !isUnfit(fit) ? Object.entries(modelKind(settings).files(model, fit)) : [];
    const folder = name === 'network' ? '' : `${name}/`;
    for (const [path, content] of own) write(folder + path, content);
    return { name, type: settings.type, inputs: settings.inputs, target, files: own.map(([path]) => folder + path) };
  });
  const { features, signal } = setup.strategy;
  write('graph.json', { features, models: described, signal: { ...signal, from: signal.from ?? source.model?.name } });
  return { files };
}
