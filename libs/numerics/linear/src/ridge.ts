import { centre, dotProducts, solveSemidefinite, uncentre, type LinearFit } from './normal-equations';

/**
 * Minimises the mean squared error plus `l2` times the sum of squared coefficients. The intercept is not penalised.
 * `columns` holds each input's values by row, and no value may be missing.
 */
export function fitRidge(columns: ArrayLike<number>[], targets: ArrayLike<number>, l2: number): LinearFit {
  const { means, centred } = centre([...columns, targets]);
  const products = centred.map((column, at) => dotProducts(column, centred, Math.min(at + 1, columns.length)));
  const gram = products.slice(0, -1);
  gram.forEach((row, at) => (row[at] += l2 * targets.length));
  return uncentre(means[columns.length], solveSemidefinite(gram, products[columns.length]), means);
}
