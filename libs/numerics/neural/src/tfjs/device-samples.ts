import type { Examples } from '../objective';
import type { Batch } from './graph';
import type { Tensor, Tf } from './tensorflow';

/** Some of one set's samples, by index. */
interface Selection {
  examples: Examples;
  samples: Int32Array;
}

/** A cohort's features and targets, uploaded once. Arrays that members share are stored once. */
export class DeviceSamples {
  private readonly firstRow = new Map<Float32Array, number>();
  private readonly firstSample = new Map<Examples, number>();
  private readonly features: Tensor;
  /** Target and importance of each sample. The first is padding, which counts for nothing. */
  private readonly labels: Tensor;

  constructor(
    private readonly tf: Tf,
    sets: Examples[],
    inputs: number,
    private readonly steps: number,
  ) {
    let [rows, samples] = [0, 1];
    for (const set of sets) {
      this.firstSample.set(set, samples);
      samples += set.rows.length;
      if (this.firstRow.has(set.features)) continue;
      this.firstRow.set(set.features, rows);
      rows += set.features.length / inputs;
    }
    const features = new Float32Array(rows * inputs);
    for (const [values, row] of this.firstRow) features.set(values, row * inputs);
    const labels = new Float32Array(2 * samples);
    for (const [{ targets, importance }, first] of this.firstSample) {
      targets.forEach((target, sample) => {
        labels[2 * (first + sample)] = target;
        labels[2 * (first + sample) + 1] = importance[sample];
      });
    }
    this.features = tf.tensor(features, [rows, inputs]);
    this.labels = tf.tensor(labels, [samples, 2]);
  }

  /** One selection for each member, padded to the longest. Only indices cross to the device. */
  batch(picks: Selection[]): Batch {
    const { tf, steps } = this;
    const width = picks.reduce((most, { samples }) => Math.max(most, samples.length), 0);
    const size = picks.length * width;
    const ids = new Int32Array(size);
    const rows = new Int32Array(steps * size);
    for (const [member, { examples, samples }] of picks.entries()) {
      const firstSample = this.firstSample.get(examples) ?? 0;
      const firstRow = (this.firstRow.get(examples.features) ?? 0) - steps + 1;
      for (let place = 0, at = member * width; place < width; place++, at++) {
        const real = place < samples.length;
        if (real) ids[at] = firstSample + samples[place];
        const start = firstRow + examples.rows[real ? samples[place] : 0];
        for (let step = 0; step < steps; step++) rows[step * size + at] = start + step;
      }
    }
    // Unlike `gather`, `gatherND` does not read its indices back to check them.
    const windows = tf.gatherND(this.features, tf.tensor(rows, [steps, picks.length, width, 1], 'int32'));
    const labels = tf.gatherND(this.labels, tf.tensor(ids, [picks.length, width, 1], 'int32'));
    const [targets, importance] = tf.split(labels, 2, 2);
    return { steps: tf.unstack(tf.transpose(windows, [0, 1, 3, 2])), targets, importance };
  }

  dispose(): void {
    this.tf.dispose([this.features, this.labels]);
  }
}
