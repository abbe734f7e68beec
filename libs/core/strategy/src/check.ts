import { didYouMean, FREQUENCIES, messageOf } from '@leadline/domain';
import { ASSET, namesIn, parseExpression } from '@leadline/series';
import { CompiledStrategy, isRegimeInput, REGIME } from './compiled-strategy';
import { stateNames } from './models/regime/schema';
import type { StrategyDefinition } from './schema';
import { FREQUENCY_OF } from './schema-parts';
import { checkInstruments } from './trading/check';

export interface Problem {
  path: PropertyKey[];
  message: string;
}

const MAX_CANDIDATES = 500;

/** What a schema cannot see: bad expressions, and parts that do not fit together. */
export function checkStrategy(strategy: StrategyDefinition): Problem[] {
  const unreadable = [...checkExpressions(strategy)];
  if (unreadable.length > 0) return unreadable;
  const misdefined = [...checkInstruments(strategy)];
  if (misdefined.length > 0) return misdefined;
  const compiled = new CompiledStrategy(strategy);
  return [checkSchedule, checkRegime, checkNetwork, checkSearch, checkSignal, checkSeries].flatMap((check) => [
    ...check(strategy, compiled),
  ]);
}

function* oneOf(name: string, known: string[], what: string, path: PropertyKey[]): Iterable<Problem> {
  if (known.includes(name)) return;
  yield { path, message: `"${name}" is not ${what}.${didYouMean(name, known) || ` Choose from: ${known.join(', ')}`}` };
}

function* checkExpressions({ features, evaluate }: StrategyDefinition): Iterable<Problem> {
  const names = Object.keys(features);
  const expressions = [
    ...names.map((name, at) => ({ path: ['features', name], text: features[name], later: names.slice(at) })),
    ...Object.entries(evaluate.baselines).map(([name, text]) => ({
      path: ['evaluate', 'baselines', name],
      text,
      later: [] as string[],
    })),
  ];
  for (const { path, text, later } of expressions) {
    try {
      const early = namesIn(parseExpression(text)).find((name) => later.includes(name));
      if (early)
        yield {
          path,
          message: `"${early}" is used before it is defined. Move it up, or rename the feature if a series has that name`,
        };
    } catch (error) {
      yield { path, message: messageOf(error) };
    }
  }
  for (const name of [ASSET, REGIME])
    if (names.includes(name)) yield { path: ['features', name], message: 'this name is reserved' };
}

function* checkSchedule({ decide, refit }: StrategyDefinition): Iterable<Problem> {
  if (refit && FREQUENCIES.indexOf(FREQUENCY_OF[refit.every]) < FREQUENCIES.indexOf(FREQUENCY_OF[decide.every])) {
    yield {
      path: ['refit', 'every'],
      message: 'a model is refitted on decision dates only, so this cannot be more often than decide.every',
    };
  }
}

function* checkRegime({ regime, features }: StrategyDefinition, compiled: CompiledStrategy): Iterable<Problem> {
  if (!regime) return;
  for (const [at, input] of regime.inputs.entries()) {
    const path = ['regime', 'inputs', at];
    yield* oneOf(input, Object.keys(features), 'a feature', path);
    if (compiled.isPerAsset(input)) yield { path, message: 'a regime cannot read a feature of each asset' };
  }
  if (new Set(stateNames(regime)).size < stateNames(regime).length)
    yield { path: ['regime', 'states'], message: 'two states have the same name' };
  if (regime.emission === 'categorical' && regime.inputs.length > 1 && !regime.combine) {
    yield {
      path: ['regime', 'inputs'],
      message: 'a categorical model reads one input. Keep one, or add combine: mean',
    };
  }
}

function* checkNetwork(
  { network, regime, features }: StrategyDefinition,
  compiled: CompiledStrategy,
): Iterable<Problem> {
  if (!network) return;
  const regimeInputs = regime ? [REGIME, ...stateNames(regime).map((state) => `${REGIME}.${state}`)] : [];
  for (const [at, input] of network.inputs.entries()) {
    const path = ['network', 'inputs', at];
    if (isRegimeInput(input) && !regime) yield { path, message: 'the strategy has no regime block' };
    else yield* oneOf(input, [...Object.keys(features), ...regimeInputs], 'a feature', path);
    if (compiled.isPerAsset(input) && network.target.type !== 'rank')
      yield { path, message: 'a feature of each asset needs a rank target' };
  }
  for (const input of Object.keys(network.bins))
    yield* oneOf(input, network.inputs, 'an input', ['network', 'bins', input]);
  if (network.target.type === 'next')
    yield* oneOf(network.target.of, Object.keys(features), 'a feature', ['network', 'target', 'of']);
  if (network.type !== 'perceptron' && network.hidden.length === 0) {
    yield { path: ['network', 'type'], message: 'this type needs hidden layers, such as hidden: [8, 8]' };
  }
  if (network.type === 'modular' && network.hidden.length > 4)
    yield { path: ['network', 'hidden'], message: 'a modular network has one to four hidden layers' };
  if (network.head === 'listwise' && !network.shared)
    yield { path: ['network', 'head'], message: 'a listwise loss needs shared: true' };
  if (network.decode === 'tuned' && network.validation === 0)
    yield { path: ['network', 'decode'], message: 'tuning needs validation above 0' };
}

function* checkSearch({ search, network, regime }: StrategyDefinition): Iterable<Problem> {
  if (search.regime.length > 0 && !regime)
    yield { path: ['search', 'regime'], message: 'the strategy has no regime block' };
  if (search.network.length > 0 && !network?.validation)
    yield { path: ['search', 'network'], message: 'this needs a network with validation above 0' };
  if (search.regime.some((step) => step.states) && typeof regime?.states !== 'number') {
    yield { path: ['search', 'regime'], message: 'named states fix their number. Give regime.states as a count' };
  }
  for (const model of ['regime', 'network'] as const) {
    for (const [at, step] of search[model].entries()) {
      const size = Object.values(step).reduce<number>(
        (product, values) => product * (Array.isArray(values) ? values.length : 1),
        1,
      );
      if (size > MAX_CANDIDATES)
        yield {
          path: ['search', model, at],
          message: `${size} candidates is above the limit of ${MAX_CANDIDATES}. Split the step`,
        };
    }
  }
  for (const [at, { inputs }] of search.network.entries()) {
    if (!Array.isArray(inputs)) continue;
    for (const input of inputs.flat())
      yield* oneOf(input, network?.inputs ?? [], 'in network.inputs', ['search', 'network', at, 'inputs']);
  }
}

const TARGET_OF = {
  regime: undefined,
  forecast: 'next',
  estimate: 'value',
  allocation: 'next',
  position: 'settlement',
  ranking: 'rank',
  holdings: 'return',
};

function* checkSignal({ signal, regime, network, assets, features, search }: StrategyDefinition): Iterable<Problem> {
  const state = 'state' in signal ? signal.state : undefined;
  if (state !== undefined) {
    const path = ['signal', 'state'];
    if (!regime) yield { path, message: 'the strategy has no regime block' };
    else yield* oneOf(state, stateNames(regime), 'a state', path);
    if (network) yield { path, message: 'a signal that follows a regime would ignore the network. Remove one of them' };
    if (search.regime.some((step) => step.states))
      yield { path, message: 'a state has no fixed meaning while their number is searched' };
  } else if (network?.target.type !== TARGET_OF[signal.type]) {
    yield {
      path: ['signal', 'type'],
      message: `this signal needs a network whose target has type: ${String(TARGET_OF[signal.type])}`,
    };
  }
  if (!assets && (signal.type === 'allocation' || signal.type === 'ranking')) {
    yield { path: ['signal', 'type'], message: 'this signal needs assets, such as assets: { feed: markets }' };
  }
  if (signal.type === 'allocation' && signal.riskFree)
    yield* oneOf(signal.riskFree, Object.keys(features), 'a feature', ['signal', 'riskFree']);
}

function* checkSeries(
  { evaluate, optional, assets }: StrategyDefinition,
  compiled: CompiledStrategy,
): Iterable<Problem> {
  const inputs = compiled.inputSeries;
  const { reference } = evaluate;
  if (reference !== undefined && inputs.includes(reference)) {
    yield {
      path: ['evaluate', 'reference'],
      message: `${reference} scores the strategy, so it cannot also be an input`,
    };
  }
  if (assets) return;
  for (const [at, series] of optional.entries())
    yield* oneOf(series, inputs, 'a series that the strategy reads', ['optional', at]);
}
