import { ADAM } from '../adam';
import type { Program } from '../xla/stablehlo';
import type { Tensor, Tf } from '../xla/tensorflow';
import { trace, type ControlFlow } from '../xla/tracer';
import { NetworkLoss, type Batch } from './network-loss';
import { inputTypes, type InputName, type ProgramShape } from './program-shape';

/** Inputs list each lane's batches together, so that the host can write a member's whole epoch in one run. */
const BATCH_AXIS = 1;

type Inputs = Record<InputName, Tensor>;

/** An epoch as one program: a loop of Adam steps over the training batches, then a loop over the validation batches. */
export function traceEpoch(tf: Tf, shape: ProgramShape): Program {
  const types = inputTypes(shape);
  return trace(tf, Object.values(types), (tensors, flow) => {
    const inputs = Object.fromEntries(Object.keys(types).map((name, at) => [name, tensors[at]])) as Inputs;
    const loss = new NetworkLoss(tf, flow, shape.network, shape.unroll);

    const start = [inputs.weights, inputs.mean, inputs.square, inputs.trainingLoss];
    const trained = flow.loop(tf.scalar(0, 'int32'), inputs.trainingEnd, start, (index, carried) => {
      const [weights, , , total] = carried;
      const perSample = flow.read(inputs.perSample, index, BATCH_AXIS);
      const { value, gradient } = loss.valueAndGradient(weights, readBatch(tf, flow, inputs, index), perSample);
      const penalised = tf.add(gradient, tf.mul(inputs.decay, weights));
      const slope = shape.clips ? clip(tf, penalised, inputs.clipNorm) : penalised;
      const moving = tf.cast(tf.greater(perSample, 0), 'float32');
      return [
        ...adamStep(tf, carried, slope, moving, flow.read(inputs.stepSizes, index, BATCH_AXIS)),
        tf.add(total, value),
      ];
    });
    if (!shape.validates) return [...trained, inputs.validationLoss];

    const validated = flow.loop(inputs.trainingEnd, inputs.validationEnd, [inputs.validationLoss], (index, [total]) => [
      tf.add(total, loss.value(trained[0], readBatch(tf, flow, inputs, index))),
    ]);
    return [...trained, ...validated];
  });
}

function readBatch(tf: Tf, flow: ControlFlow, inputs: Inputs, index: Tensor): Batch {
  const starts = flow.read(inputs.starts, index, BATCH_AXIS);
  return {
    inputsAt: (step) => tf.transpose(tf.gatherND(inputs.features, tf.add(starts, step)), [0, 2, 1]),
    targets: flow.read(inputs.targets, index, BATCH_AXIS),
    importance: flow.read(inputs.importance, index, BATCH_AXIS),
    shares: inputs.shares,
  };
}

function clip(tf: Tf, gradient: Tensor, clipNorm: Tensor): Tensor {
  const norm = tf.sqrt(tf.sum(tf.square(gradient), 1, true));
  // A norm that overflows gives NaN here, so the member is reported as diverged instead of standing still.
  return tf.mul(gradient, tf.add(tf.minimum(1, tf.div(clipNorm, norm)), tf.mul(0, norm)));
}

function adamStep(tf: Tf, [weights, ...moments]: Tensor[], slope: Tensor, moving: Tensor, stepSize: Tensor): Tensor[] {
  const blend = (old: Tensor, fresh: Tensor, decay: number): Tensor =>
    tf.add(old, tf.mul(tf.sub(fresh, old), tf.mul(moving, 1 - decay)));
  const mean = blend(moments[0], slope, ADAM.meanDecay);
  const square = blend(moments[1], tf.square(slope), ADAM.squareDecay);
  const step = tf.div(tf.mul(mean, stepSize), tf.add(tf.sqrt(square), ADAM.epsilon));
  return [tf.sub(weights, step), mean, square];
}
