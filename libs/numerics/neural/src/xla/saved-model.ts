import type { Program, TensorType } from './stablehlo';

export const MODEL_TAG = 'serve';

/** The names by which the addon feeds and fetches the model's tensors. */
export const ENDPOINTS = {
  input: (index: number): string => `input${index}:0`,
  output: (index: number): string => `call:${index}`,
  /** Fetching this stores the fed first input on the device, where calls read it. */
  stored: 'stored:0',
};

const dataType = ({ dtype }: TensorType): string => (dtype === 'float32' ? 'DT_FLOAT' : 'DT_INT32');
const shapeField = ({ shape }: TensorType): string => `shape { ${shape.map((n) => `dim { size: ${n} }`).join(' ')} }`;
const typeList = (types: TensorType[]): string => `list { type: [${types.map(dataType).join(', ')}] }`;

function attributeFields(attributes: Record<string, string>): string {
  return Object.entries(attributes)
    .map(([key, value]) => `attr { key: "${key}" value { ${value} } }`)
    .join(' ');
}

function nodeFields(name: string, op: string, inputs: string[], attributes: Record<string, string>): string {
  return `name: "${name}" op: "${op}" input: ${JSON.stringify(inputs)} ${attributeFields(attributes)}`;
}

/**
 * A SavedModel, in protobuf's text format, that has XLA compile the program for `device` on its first call. This is
 * the only way in through the stock addon, whose eager operations cannot take the lists of types that XlaCallModule
 * needs. Feeds cross from the host on every call, so the first input, which must be of floats, is kept in a variable.
 */
export function savedModelText({ text, inputs, outputs }: Program, device: 'CPU' | 'GPU'): string {
  const inputNames = inputs.map((_, index) => `input${index}`);
  const signature = { Tin: typeList(inputs), Tout: typeList(outputs) };
  const mustCompile = { _XlaMustCompile: 'b: true' };
  const floats = { dtype: 'type: DT_FLOAT' };
  const anyShape = { shape: 'shape { unknown_rank: true }' };

  const onHost = [
    ...inputs.map((type, index) =>
      nodeFields(inputNames[index], 'Placeholder', [], { dtype: `type: ${dataType(type)}`, ...anyShape }),
    ),
    nodeFields('stored', 'Const', ['^store'], { ...floats, value: 'tensor { dtype: DT_FLOAT tensor_shape {} }' }),
  ];
  const onDevice = [
    nodeFields('variable', 'VarHandleOp', [], { ...floats, ...anyShape, shared_name: 's: "variable"' }),
    nodeFields('store', 'AssignVariableOp', ['variable', inputNames[0]], floats),
    nodeFields('resident', 'ReadVariableOp', ['variable'], floats),
    nodeFields('call', 'PartitionedCall', inputNames.with(0, 'resident'), {
      ...signature,
      ...mustCompile,
      f: 'func { name: "program" }',
    }),
  ];
  const callModule = nodeFields('module', 'XlaCallModule', inputNames, {
    ...signature,
    version: 'i: 5',
    module: `s: ${JSON.stringify(text)}`,
    Sout: `list { ${outputs.map(shapeField).join(' ')} }`,
  });

  return `saved_model_schema_version: 1
meta_graphs {
  meta_info_def { tags: "${MODEL_TAG}" }
  graph_def {
    versions { producer: 1882 }
    ${onHost.map((fields) => `node { ${fields} }`).join('\n')}
    ${onDevice.map((fields) => `node { ${fields} device: "/device:${device}:0" }`).join('\n')}
    library { function {
      signature {
        name: "program"
        ${inputs.map((type, index) => `input_arg { name: "${inputNames[index]}" type: ${dataType(type)} }`).join('\n')}
        ${outputs.map((type, index) => `output_arg { name: "output${index}" type: ${dataType(type)} }`).join('\n')}
      }
      node_def { ${callModule} }
      ${outputs.map((_, index) => `ret { key: "output${index}" value: "module:output:${index}" }`).join('\n')}
      ${attributeFields(mustCompile)}
    } }
  }
}`;
}
