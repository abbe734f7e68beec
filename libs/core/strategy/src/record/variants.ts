import { nameOfFunction, type Expression } from '@leadline/series';
import { compileStrategy, type CompiledStrategy, type ResolvedStrategy } from '../compiled-strategy';
import { hashJson } from '../hash';
import { targetKind, type Target } from '../targets/registry';

/** One definition, tried on one question. Both are hashes, and neither depends on the strategy's name. */
export interface Variant {
  question: string;
  definition: string;
}

/** Keys that describe or judge a strategy, and move none of its decisions. */
const COMMENTARY = new Set(['name', 'description', 'evaluate', 'study']);
const SIGNAL_COMMENTARY = new Set(['event', 'unit']);

/** Gives nothing for a strategy that has no question to be scored on. */
export function identifyVariant(setup: ResolvedStrategy): Variant | undefined {
  const { strategy, assets } = setup;
  const compiled = compileStrategy(setup);
  const { reference } = strategy.evaluate;
  const { type } = strategy.signal;
  // Holdings are scored on their profit alone, so the target of a model behind them is part of the answer.
  const target = type === 'holdings' ? undefined : compiled.signalTarget;
  if (type === 'regime' && reference === undefined && !target) return undefined;
  const question =
    type === 'regime' && reference !== undefined
      ? { reference }
      : {
          target: target && spellOutTarget(target, compiled),
          assets: assets.map((asset) => hashJson(canonical(compiled.instruments.get(asset) ?? asset))).sort(),
        };
  // An edit to a strategy that is read makes another variant of its reader.
  const definitions = [strategy, ...(setup.upstream ?? []).map((each) => each.strategy)].map((each) =>
    canonical({ ...omit(each, COMMENTARY), signal: omit(each.signal, SIGNAL_COMMENTARY) }),
  );
  return { question: hashJson(canonical(question)), definition: hashJson(...definitions) };
}

/** Whether a model learns a level or a change is part of the answer, and not of the question. */
function spellOutTarget(target: Target, compiled: CompiledStrategy): object {
  const sources = Object.entries(targetKind(target).columns(target)).map(([key, name]) => [
    key,
    spellOut({ kind: 'name', name }, compiled),
  ]);
  return { ...target, ...(Object.fromEntries(sources) as object), learn: undefined };
}

function omit(object: object, keys: Set<string>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.has(key)));
}

/** The same value whatever the order of its keys and the spacing of its expressions. */
function canonical(value: unknown): unknown {
  if (typeof value === 'string') return value.replace(/\s+/g, '');
  if (Array.isArray(value)) return value.map(canonical);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).filter(([, each]) => each !== undefined);
  return entries.sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, each]) => [key, canonical(each)]);
}

/** A hash of the expression in terms of series alone, so that renaming a feature asks no new question. */
function spellOut(root: Expression, { features }: CompiledStrategy): string {
  const byFeature = new Map<string, string>();
  const visit = (expression: Expression): string => {
    if (expression.kind === 'number') return hashJson(expression.value);
    if (expression.kind === 'name') return byFeature.get(expression.name) ?? hashJson(expression.name);
    if (expression.kind === 'cross') return hashJson(nameOfFunction(expression.apply), visit(expression.operand));
    return hashJson(nameOfFunction(expression.signature), expression.count, expression.operands.map(visit));
  };
  // A feature reads only those before it.
  for (const [name, expression] of features) byFeature.set(name, visit(expression));
  return visit(root);
}
