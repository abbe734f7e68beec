import { Design } from './design';
import { solveSemidefinite, uncentre, type LinearFit } from './normal-equations';

/**
 * Minimises the mean squared error plus `l2` times the sum of squared coefficients. The intercept is not penalised.
 * `columns` holds each input's values by row, and no value may be missing.
 */
export function fitRidge(columns: ArrayLike<number>[], targets: ArrayLike<number>, l2: number): LinearFit {
  const design = new Design(targets.length, columns.length + 1);
  const means = [...columns, targets].map((column, at) => design.setCentred(at, column));
  const products = design.crossProducts();
  const gram = products.slice(0, -1);
  gram.forEach((row, at) => (row[at] += l2 * targets.length));
  return uncentre(means[columns.length], solveSemidefinite(gram, products[columns.length].slice(0, -1)), means);
}
