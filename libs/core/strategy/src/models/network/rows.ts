import type { TrainingSet } from '../supervised/training-set';
import type { NetworkSettings } from './schema';

/**
 * The rows on which a network for these assets trains and validates. A young asset's own network may have none in the
 * set's training part. It then splits the rows that it has in the same proportion and with the same gap.
 */
export function rowsFor(
  set: TrainingSet,
  settings: NetworkSettings,
  assets: number[],
): Pick<TrainingSet, 'training' | 'validation'> {
  const isLabelled = (row: number): boolean => assets.some((asset) => !Number.isNaN(set.targets[asset][row]));
  const [training, validation] = [set.training.filter(isLabelled), set.validation.filter(isLabelled)];
  const isYoung = training.length < Math.min(set.training.length, Math.max(settings.minimumRows, validation.length));
  if (!isYoung || validation.length === 0) return { training, validation };
  const rows = Int32Array.from([...training, ...validation]);
  const gap = set.validation[0] - set.training[set.training.length - 1] - 1;
  const cut = rows.length - Math.round(rows.length * settings.validation);
  if (cut - gap < settings.minimumRows) return { training: rows, validation: new Int32Array() };
  return { training: rows.subarray(0, cut - gap), validation: rows.subarray(cut) };
}
