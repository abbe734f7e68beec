import loadHighs, { type HessianInput, type ModelData } from 'highs';
import type { Program } from './program';

/** One way of writing the problem down: the scales of wealth and of variance, and the assets' order. */
interface Form {
  wealth: number;
  variance: number;
  reversed: boolean;
}

/**
 * HiGHS's active-set method has absolute tolerances, and now and then cycles or ends infeasible, which it reports.
 * Another form of the same problem takes it along another path.
 */
const FORMS: Form[] = [
  { wealth: 1, variance: 1000, reversed: false },
  { wealth: 100, variance: 100, reversed: true },
  { wealth: 10_000, variance: 10, reversed: false },
  { wealth: 1, variance: 100, reversed: true },
  { wealth: 1000, variance: 1, reversed: false },
];

function lowerTriangle(risk: number[][], order: number[], scale: number): HessianInput {
  const [starts, indices, values]: number[][] = [[0], [], []];
  for (let j = 0; j < order.length; j++) {
    for (let i = j; i < order.length; i++) {
      indices.push(i);
      values.push(scale * risk[order[j]][order[i]]);
    }
    starts.push(indices.length);
  }
  return { format: 'triangular', dimension: order.length, starts, indices, values };
}

/** Two rows: the wealth that is invested, and the excess return. */
function toHighsModel(
  { risk, excess, floor, bounds, invested }: Program,
  { wealth, variance, reversed }: Form,
): ModelData {
  const columns = [...excess.keys()];
  const order = reversed ? columns.toReversed() : columns;
  const shape = { numCols: columns.length, numRows: 2 };
  return {
    ...shape,
    colCost: columns.map(() => 0),
    colLower: order.map((asset) => wealth * bounds.min[asset]),
    colUpper: order.map((asset) => wealth * bounds.max[asset]),
    rowLower: [wealth * invested.min, wealth * floor],
    rowUpper: [wealth * invested.max, Infinity],
    matrix: {
      ...shape,
      format: 'csr',
      starts: [0, columns.length, 2 * columns.length],
      indices: [...columns, ...columns],
      values: [...columns.map(() => 1), ...order.map((asset) => excess[asset])],
    },
    hessian: lowerTriangle(risk, order, variance),
  };
}

/** The solver gives no weights unless HiGHS has verified them as optimal. */
export async function loadPrimalSolver(): Promise<(program: Program) => number[] | undefined> {
  const highs = await loadHighs();
  const model = highs.createModel();
  model.options.set({ output_flag: false, qp_regularization_value: 0 });
  return (program) => {
    model.options.set({ qp_iteration_limit: 100 + 20 * program.excess.length });
    for (const form of FORMS) {
      model.passModel(toHighsModel(program, form));
      model.raw.run();
      if (model.getModelStatus() !== highs.constants.modelStatus.optimal) continue;
      const weights = Array.from(model.getSolution().colValue, (value) => value / form.wealth);
      return form.reversed ? weights.reverse() : weights;
    }
    return undefined;
  };
}
