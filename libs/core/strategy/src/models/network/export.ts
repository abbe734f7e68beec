import { exportTfjs } from '@leadline/neural';
import type { NetworkFit } from './ensemble';
import type { Encoder } from './encoding';

/** The model's input columns, and the scaling that is built into it for each. */
function describeColumns(encoder: Encoder): { about: object; center: number; spread: number }[] {
  const { input } = encoder;
  if ('scaler' in encoder) return [{ about: { input }, ...encoder.scaler }];
  const bounds = [null, ...encoder.edges, null];
  return bounds
    .slice(1)
    .map((below, bin) => ({ about: { input, oneWhen: { atLeast: bounds[bin], below } }, center: 0, spread: 1 }));
}

/** Files for `tf.loadLayersModel`, by path: one averaged ensemble, or one for each asset. They take unscaled inputs. */
export function exportNetwork({
  groups,
  members,
  assets,
  settings,
  targetScaler,
}: NetworkFit): Record<string, Uint8Array | object> {
  const files = new Map<string, Uint8Array | object>();
  groups.forEach(({ network, encoders }, group) => {
    const folder = groups.length === 1 ? '' : `${group + 1}-${(assets[group] ?? '').replace(/\W+/g, '_')}/`;
    const columns = encoders.flatMap(describeColumns);
    const inputScale = {
      center: columns.map(({ center }) => center),
      spread: columns.map(({ spread }) => spread),
      clip: settings.scale.clip,
    };
    const { modelJson, weightData } = exportTfjs(
      network,
      members.map((networks) => networks[group].weights),
      { inputScale, outputScale: targetScaler },
    );
    files.set(`${folder}model.json`, modelJson);
    files.set(`${folder}weights.bin`, weightData);
    files.set(
      `${folder}inputs.json`,
      columns.map(({ about }) => about),
    );
  });
  return Object.fromEntries(files);
}
