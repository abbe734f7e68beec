import { seededRandom } from '@leadline/domain';
import { fitLogit, fitRidge } from '@leadline/linear';
import { provide, python } from '@leadline/testing';
import { cpuMilliseconds, range, type Suite } from '../suite';

const L2 = 0.01;
/** The last refits of `us-recession-nowcast` and `capesize-spot`, and a far wider one. */
const SIZES = [
  { rows: 750, inputs: 8, count: 100 },
  { rows: 4500, inputs: 8, count: 40 },
  { rows: 10_000, inputs: 50, count: 3 },
];

const suite: Suite = () => {
  const cases = SIZES.map(({ rows, inputs, count }) => {
    const random = seededRandom(rows);
    const common = new Float64Array(rows).map(() => random.normal());
    const columns = range(inputs).map(() => common.map((shared) => (shared + random.normal()) / Math.SQRT2));
    const targets = common.map((shared) => shared + random.normal());
    return { columns, targets, outcomes: targets.map((target) => Number(target > 1.5)), l2: L2, count };
  });
  provide('bench-peers');
  const peers = python(new URL('../peers/linear.py', import.meta.url), cases, 'bench-peers') as Record<
    string,
    number
  >[];
  const rows = cases.flatMap(({ columns, targets, outcomes, count }, at) =>
    Object.entries({ ridge: () => fitRidge(columns, targets, L2), logit: () => fitLogit(columns, outcomes, L2) }).map(
      ([model, fit]) => {
        const [ours, theirs] = [cpuMilliseconds(() => range(count).map(fit)) / count, peers[at][model]];
        return [
          model,
          `${targets.length} x ${columns.length}`,
          ours.toFixed(3),
          theirs.toFixed(3),
          (theirs / ours).toFixed(1),
        ];
      },
    ),
  );
  return Promise.resolve({
    title: 'Linear models, CPU ms for each fit',
    head: ['Model', 'Rows x inputs', 'Leadline', 'scikit-learn', 'Times faster'],
    rows,
  });
};
export default suite;
