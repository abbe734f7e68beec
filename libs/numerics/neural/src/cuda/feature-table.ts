import type { Member } from '../network';
import type { Numbers } from '../xla/executable';

/** Lays members' features one below the other. An array that several members share takes its rows once. */
export class FeatureTable {
  rows = 0;
  /** By array, and then by the number of inputs that makes one of its rows. */
  private readonly firstRows = new Map<Float32Array, Map<number, number>>();

  constructor(members: Member[] = []) {
    for (const member of members) this.add(member);
  }

  add({ network, train, validation = train }: Member): void {
    for (const { features } of [train, validation]) this.place(features, network.inputs);
  }

  /** The row at which the features start. They are added if they are new. */
  place(features: Float32Array, inputs: number): number {
    const byInputs = this.firstRows.get(features) ?? new Map<number, number>();
    const known = byInputs.get(inputs);
    if (known !== undefined) return known;
    const first = this.rows;
    this.firstRows.set(features, byInputs.set(inputs, first));
    this.rows += features.length / inputs;
    return first;
  }

  /** Writes the table with rows of `width`, which narrower rows fill from the left. */
  copyTo(table: Numbers, width: number): void {
    for (const [features, byInputs] of this.firstRows) {
      for (const [inputs, first] of byInputs) {
        for (let from = 0, start = first * width; from < features.length; start += width) {
          for (let to = start; to < start + inputs; to++) table[to] = features[from++];
        }
      }
    }
  }
}
