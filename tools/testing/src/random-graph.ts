/**
 * A random strategy over the monthly series A and B, as YAML: two to five models of every kind, each of which may read
 * those before it, and a signal that reads a model or an expression. `integer` gives a whole number below its limit.
 */
export function randomGraph(integer: (limit: number) => number, from: string): string {
  const pick = <Item>(items: Item[]): Item => items[integer(items.length)];
  const some = (items: string[]): string =>
    `[${[...new Set([items[items.length - 1], pick(items), pick(items)])].join(', ')}]`;
  const [signal, target] = pick([
    ['type: estimate', '{ type: value, of: a, ahead: 2, over: 2, learn: change }'],
    ['type: estimate', '{ type: next, of: b }'],
    ['type: forecast', '{ type: value, of: low, ahead: 0 }'],
    ['type: regime, state: low, otherwise: high, enter: [{ above: 0.5, for: 2 }]', '{ type: next, of: low }'],
  ]);

  const [inputs, forecasts, models]: string[][] = [['low', 'b', 'a'], [], []];
  const learns = (): string => `target: t, inputs: ${some(inputs)}, minimumRows: 10`;
  const count = 2 + integer(4);
  for (let at = 0; at < count; at++) {
    const name = `m${at}`;
    const kind = pick([
      'linear',
      'perceptron',
      ...(at < count - 1 ? ['regime'] : []),
      ...(forecasts.length > 0 ? ['mean'] : []),
    ]);
    const settings = {
      linear: () => `${learns()}, l2: 0.1, window: ${pick([30, 500])}`,
      perceptron: () => `${learns()}, hidden: [2], epochs: 2, seeds: 1, validation: 0`,
      regime: () =>
        `inputs: [a, ${pick(inputs.slice(1).filter((input) => input !== 'a'))}], states: [down, up], restarts: 1, minimumRows: 12`,
      mean: () => `inputs: ${some(forecasts)}`,
    }[kind];
    models.push(`  ${name}: { type: ${kind}, ${settings?.() ?? ''} }`);
    inputs.push(kind === 'regime' ? `${name}.down` : name);
    if (kind !== 'regime') forecasts.push(name);
  }
  const last = forecasts[forecasts.length - 1];
  const rule = pick([last, `rolling_mean(${last}, 3)`, `where(a > 0, ${last}, lag(${pick(forecasts)}))`]);
  return `decide: { every: month, from: ${from} }
refit: { every: ${pick(['quarter', 'year'])} }
features: { a: A, b: 'mean(B, lag(A))', low: a < 0 }
targets: { t: ${target} }
models:
${models.join('\n')}
signal: { ${signal}, from: '${rule}' }
`;
}
