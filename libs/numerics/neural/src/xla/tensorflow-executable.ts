import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { allocateInput, type Executable, type Numbers } from './executable';
import { ENDPOINTS, MODEL_TAG, savedModelText } from './saved-model';
import type { Program, TensorType } from './stablehlo';
import type { Addon } from './tensorflow';

/** Runs a program through the addon, as a SavedModel of its own. */
export class TensorflowExecutable implements Executable {
  private readonly model: number;
  private resident?: Numbers;

  constructor(
    private readonly addon: Addon,
    private readonly program: Program,
  ) {
    const folder = mkdtempSync(join(tmpdir(), 'leadline-xla-'));
    try {
      const text = savedModelText(program, addon.isUsingGpuDevice() ? 'GPU' : 'CPU');
      writeFileSync(join(folder, 'saved_model.pbtxt'), text);
      this.model = addon.loadSavedModel(folder, MODEL_TAG);
    } finally {
      rmSync(folder, { recursive: true });
    }
  }

  run([resident, ...fed]: Numbers[]): Float32Array[] {
    const { inputs, outputs } = this.program;
    if (resident !== this.resident) this.store(resident, inputs[0]);
    return this.call(
      fed.map((values, at) => ({ name: ENDPOINTS.input(at + 1), type: inputs[at + 1], values })),
      outputs.map((_, index) => ENDPOINTS.output(index)),
    );
  }

  release(): void {
    const scalar: TensorType = { shape: [], dtype: 'float32' };
    this.store(allocateInput(scalar), scalar);
  }

  close(): void {
    this.addon.deleteSavedModel(this.model);
  }

  private store(values: Numbers, type: TensorType): void {
    this.call([{ name: ENDPOINTS.input(0), type, values }], [ENDPOINTS.stored]);
    this.resident = values;
  }

  private call(feeds: { name: string; type: TensorType; values: Numbers }[], fetches: string[]): Float32Array[] {
    const { addon } = this;
    const tensors: number[] = [];
    try {
      for (const { type, values } of feeds) {
        tensors.push(addon.createTensor(type.shape, type.dtype === 'int32' ? addon.TF_INT32 : addon.TF_FLOAT, values));
      }
      const results = addon.runSavedModel(this.model, tensors, feeds.map(({ name }) => name).join(), fetches.join());
      tensors.push(...results.map(({ id }) => id));
      return results.map(({ id }) => addon.tensorDataSync(id));
    } finally {
      for (const tensor of tensors) addon.deleteTensor(tensor);
    }
  }
}
