import { Refusal } from '@leadline/domain';
import { checkWeights } from '../checks';
import { biasOffset, computeLayout, range, type Layer, type Layout } from '../layout';
import { outputCount, predictsProbabilities, type Network } from '../network';
import { LayersModel } from './layers-model';

export interface ExportOptions {
  /** Builds `(input - center) / spread`, limited to plus or minus `clip`, into the model, so it takes raw inputs. */
  inputScale?: { center: number[]; spread: number[]; clip?: number };
  /** Builds `output * spread + center` into the model, for a target that was scaled. */
  outputScale?: { center: number; spread: number };
}

/**
 * A model for `tf.loadLayersModel`: save `modelJson` as `model.json` and `weightData` beside it as `weights.bin`.
 * Several sets of weights give one model that averages their predictions. An LSTM takes samples x steps x inputs.
 */
export function exportTfjs(
  network: Network,
  weights: Float32Array | Float32Array[],
  { inputScale, outputScale }: ExportOptions = {},
): { modelJson: object; weightData: Uint8Array } {
  const ensemble = Array.isArray(weights) ? weights : [weights];
  if (ensemble.length === 0) throw new Refusal('There are no trained members to export');
  for (const member of ensemble) checkWeights(network, member);

  const { body, inputs } = network;
  const model = new LayersModel(body.type === 'lstm' ? [body.steps, inputs] : [inputs]);
  const scaled = inputScale ? addInputScale(model, inputs, inputScale) : model.input;
  const outputs = ensemble.map((member) => addMember(model, network, member, scaled));
  let output = outputs.length > 1 ? model.add('Average', outputs) : outputs[0];
  if (outputScale) output = model.add('Rescaling', [output], { scale: outputScale.spread, offset: outputScale.center });
  return model.files(output);
}

function addInputScale(model: LayersModel, inputs: number, scale: NonNullable<ExportOptions['inputScale']>): string {
  const { center, spread, clip = Infinity } = scale;
  const usable = center.every(Number.isFinite) && spread.every((value) => value > 0) && clip > 0;
  if (center.length !== inputs || spread.length !== inputs || !usable) {
    throw new Refusal(`The input scale needs ${inputs} finite centers, as many spreads above 0, and a clip above 0`);
  }
  // TF.js has no clipping layer. A capped ReLU is one, for values that are first raised by the clip.
  const lift = clip === Infinity ? 0 : clip;
  const diagonal = new Float32Array(inputs * inputs);
  spread.forEach((value, input) => (diagonal[input * (inputs + 1)] = 1 / value));
  const shifts = Float32Array.from(center, (value, input) => lift - value / spread[input]);
  const scaled = model.dense(model.input, 'linear', diagonal, shifts);
  if (lift === 0) return scaled;
  return model.add('Rescaling', [model.add('ReLU', [scaled], { max_value: 2 * lift })], { scale: 1, offset: -lift });
}

function addMember(model: LayersModel, network: Network, weights: Float32Array, input: string): string {
  const layout = computeLayout(network);
  const blocks: string[] = [];
  blocks[layout.inputBlock] = input;
  const joinInputs = ({ reads }: Layer): string => {
    const sources = reads.map((block) => blocks[block]);
    return sources.length > 1 ? model.add('Concatenate', sources, { axis: -1 }) : sources[0];
  };
  for (const layer of layout.hidden) {
    const [kernel, biases] = splitMatrix(layer, weights);
    blocks[layer.writes] =
      layer.kind === 'lstm'
        ? model.lstm(blocks[layer.reads[0]], kernel, biases, layer !== layout.hidden.at(-1))
        : model.dense(joinInputs(layer), layer.kind, kernel, biases);
  }
  const coral = network.head.type === 'coral';
  const [kernel, biases] = coral ? coralParts(network, layout, weights) : splitMatrix(layout.output, weights);
  return model.dense(joinInputs(layout.output), predictsProbabilities(network) ? 'sigmoid' : 'linear', kernel, biases);
}

function splitMatrix(layer: Layer, weights: Float32Array): [Float32Array, Float32Array] {
  const biases = biasOffset(layer);
  return [weights.subarray(layer.offset, biases), weights.subarray(biases, biases + layer.outputs)];
}

/** The shared weight vector once for each threshold, and the falling biases. */
function coralParts(network: Network, { output, gaps }: Layout, weights: Float32Array): [Float32Array, Float32Array] {
  const thresholds = outputCount(network);
  const [shared, [first]] = splitMatrix(output, weights);
  const biases = [first];
  for (const gap of weights.subarray(gaps.offset)) {
    biases.push(biases[biases.length - 1] - Math.max(gap, 0) - Math.log1p(Math.exp(-Math.abs(gap))));
  }
  const kernel = Float32Array.from(range(0, shared.length * thresholds), (at) => shared[Math.floor(at / thresholds)]);
  return [kernel, Float32Array.from(biases)];
}
