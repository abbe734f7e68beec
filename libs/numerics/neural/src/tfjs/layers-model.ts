interface Weight {
  shape: number[];
  values: Float32Array;
}

/** Loading overwrites the initial values, and the default for recurrent weights is slow to compute. */
const ZEROS = { class_name: 'Zeros', config: {} };

/** Writes TF.js's layers format without TF.js. Layers are known by the names that its methods return. */
export class LayersModel {
  readonly input: string;
  private readonly layers: object[] = [];
  private readonly weights: (Weight & { name: string })[] = [];

  constructor(inputShape: number[]) {
    this.input = this.add('InputLayer', [], { batch_input_shape: [null, ...inputShape], dtype: 'float32' });
  }

  add(kind: string, sources: string[], config: object = {}, weights: Record<string, Weight> = {}): string {
    const name = `${kind.toLowerCase()}_${this.layers.length}`;
    const inbound = sources.length > 0 ? [sources.map((source) => [source, 0, 0, {}])] : [];
    this.layers.push({ name, class_name: kind, config: { name, ...config }, inbound_nodes: inbound });
    for (const [part, weight] of Object.entries(weights)) this.weights.push({ name: `${name}/${part}`, ...weight });
    return name;
  }

  dense(source: string, activation: string, kernel: Float32Array, biases: Float32Array): string {
    const units = biases.length;
    const weights = { kernel: matrix(kernel, units), bias: { shape: [units], values: biases } };
    return this.add('Dense', [source], { units, activation, use_bias: true }, weights);
  }

  /** `kernel` has the rows for the source, then those for the state. */
  lstm(source: string, kernel: Float32Array, biases: Float32Array, everyStep: boolean): string {
    const gates = biases.length;
    const units = gates / 4;
    const config = {
      units,
      activation: 'tanh',
      recurrent_activation: 'sigmoid',
      recurrent_initializer: ZEROS,
      use_bias: true,
      return_sequences: everyStep,
    };
    return this.add('LSTM', [source], config, {
      kernel: matrix(kernel.subarray(0, -units * gates), gates),
      recurrent_kernel: matrix(kernel.subarray(-units * gates), gates),
      bias: { shape: [gates], values: biases },
    });
  }

  files(output: string): { modelJson: object; weightData: Uint8Array } {
    const { layers, input } = this;
    const config = { name: 'leadline', layers, input_layers: [[input, 0, 0]], output_layers: [[output, 0, 0]] };
    const weights = this.weights.map(({ name, shape }) => ({ name, shape, dtype: 'float32' }));
    return {
      modelJson: {
        format: 'layers-model',
        generatedBy: 'Leadline',
        modelTopology: { class_name: 'Model', config },
        weightsManifest: [{ paths: ['weights.bin'], weights }],
      },
      weightData: new Uint8Array(Float32Array.from(this.weights.flatMap(({ values }) => [...values])).buffer),
    };
  }
}

function matrix(values: Float32Array, columns: number): Weight {
  return { shape: [values.length / columns, columns], values };
}
