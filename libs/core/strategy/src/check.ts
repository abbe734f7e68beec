import { FREQUENCIES, errorMessage } from '@leadline/domain';
import { ASSET, namesIn, parseExpression } from '@leadline/series';
import { CompiledStrategy } from './compiled-strategy';
import { checkModelNames, checkModels, checkSearch } from './graph/check-models';
import { checkSignal, checkSignalNames } from './graph/check-signal';
import { listModels } from './graph/declarations';
import { ownerOf } from './models/model';
import { oneOf, type Problem } from './problems';
import type { StrategyDefinition } from './schema';
import { FREQUENCY_OF } from './schema-parts';
import { checkInstruments } from './trading/check';

/** What a schema cannot see: bad expressions, and parts that do not fit together. */
export function checkStrategy(strategy: StrategyDefinition): Problem[] {
  // Each of these relies on those before it, and compiling relies on them all.
  for (const check of [checkExpressions, checkInstruments, checkModelNames, checkSearch, checkSignalNames]) {
    const problems = [...check(strategy)];
    if (problems.length > 0) return problems;
  }
  // A search that is off can still be asked for, so it must be sound too.
  const compiled = new CompiledStrategy({ ...strategy, search: { ...strategy.search, enabled: true } });
  return [checkSchedule, checkModels, checkSignal, checkSeries].flatMap((check) => [...check(strategy, compiled)]);
}

function* checkExpressions(strategy: StrategyDefinition): Iterable<Problem> {
  const { features, evaluate, models = {} } = strategy;
  const names = Object.keys(features);
  const declared = listModels(strategy);
  const expressions = [
    ...names.map((name, at) => ({ path: ['features', name], text: features[name], later: names.slice(at) })),
    ...Object.entries(evaluate.baselines).map(([name, text]) => ({
      path: ['evaluate', 'baselines', name],
      text,
      later: [] as string[],
    })),
  ];
  const isOutput = (name: string): boolean =>
    !names.includes(name) &&
    (Object.hasOwn(models, name) || declared.some(({ outputs }) => name !== ownerOf(name) && outputs.includes(name)));
  for (const { path, text, later } of expressions) {
    try {
      const read = namesIn(parseExpression(text, { owners: declared.map(({ name }) => name) }));
      const [early, output] = [read.find((name) => later.includes(name)), read.find(isOutput)];
      if (early)
        yield {
          path,
          message: `"${early}" is used before it is defined. Move it up, or rename the feature if a series has that name`,
        };
      else if (output)
        yield {
          path,
          message: `"${output}" is a model's output. Name it in another model's inputs, or in signal.from`,
        };
      else parseExpression(text);
    } catch (error) {
      yield { path, message: errorMessage(error) };
    }
  }
  for (const name of [ASSET, 'regime'])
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

function* checkSeries(
  { evaluate, optional, assets }: StrategyDefinition,
  compiled: CompiledStrategy,
): Iterable<Problem> {
  const { reference } = evaluate;
  // A target may be the reference, since a model learns only those of its values that had been released.
  if (reference !== undefined && compiled.seriesBehind(compiled.leafInputs).includes(reference)) {
    yield {
      path: ['evaluate', 'reference'],
      message: `${reference} scores the strategy, so it cannot also be an input`,
    };
  }
  if (assets || compiled.source.terms.some(({ asset }) => asset !== undefined)) return;
  for (const [at, series] of optional.entries())
    yield* oneOf(series, compiled.inputSeries, 'a series that the strategy reads', ['optional', at]);
}
