import { isRefusal, type Decision, type Exhibit } from '@leadline/domain';
import { predictSignal } from '../graph/signal-input';
import { hashJson } from '../hash';
import type { Model } from '../models/model';
import { modelKind } from '../models/registry';
import { PointInTimeData } from '../point-in-time-data';
import type { Scoring } from '../signals/kind';
import { signalNeeds } from '../signals/needs';
import { createSignalHandler } from '../signals/registry';
import { signalRuleSchema, type SignalRule } from '../signals/schema';
import { isUnfit } from '../unfit';
import { scoreDecisions } from './verdict';
import type { Decided, WalkForward } from './walk-forward';

/** Whether the strategy's own signal could read the model in place of what it does read. */
function canStandIn({ setup, compiled }: PointInTimeData, model: Model): boolean {
  const { signal } = setup.strategy;
  const states = modelKind(model.settings).states?.names(model.settings);
  if (states) return 'state' in signal && signal.state !== undefined && states.includes(signal.state);
  // A model of assets gives scores, which are no weights.
  if (signal.type === 'holdings' || (signal.type === 'allocation' && signal.state !== undefined)) return false;
  if (signal.type === 'regime' && signal.otherwise === undefined) return false;
  const [own, theirs] = [model.target, compiled.signalTarget].map((target) =>
    hashJson({ ...target, learn: undefined }),
  );
  return own === theirs && (model.target !== undefined || compiled.source.model === model);
}

/** The plainest signal that asks a model's own question. */
function chooseSignal({ hindsight }: PointInTimeData, { name, target, perAsset }: Model): SignalRule | undefined {
  if (!target) return undefined;
  const values = 'of' in target ? hindsight.column({ kind: 'name', name: target.of }).values : undefined;
  const isBinary = values?.every((value) => value === 0 || value === 1);
  const type = perAsset ? 'ranking' : target.type === 'settlement' ? 'position' : isBinary ? 'forecast' : 'estimate';
  return signalRuleSchema.parse({ type, from: name, target });
}

async function scoreModel(
  walk: WalkForward,
  decided: Decided,
  model: Model,
  dates: Set<string>,
): Promise<Scoring | undefined> {
  const { strategy } = walk.setup;
  const standsIn = canStandIn(decided.data, model);
  const signal = standsIn
    ? { ...strategy.signal, from: model.name, target: decided.data.compiled.signalTarget }
    : chooseSignal(decided.data, model);
  if (!signal || (signalNeeds(signal).hasAssets && walk.setup.assets.length < 2)) return undefined;
  const setup = { ...walk.setup, strategy: { ...strategy, signal, evaluate: { ...strategy.evaluate, baselines: {} } } };
  // The strategy's own handler has the outcomes and baselines already.
  const handler = standsIn
    ? decided.rule
    : await createSignalHandler({ data: new PointInTimeData(setup, walk.histories, decided.data.knownBy) });
  const rows = handler.decide(predictSignal({ ...walk, setup }).made);
  return scoreDecisions(
    handler,
    rows.filter((row): row is Decision => !isUnfit(row) && dates.has(row.asOf)),
  );
}

/**
 * Each model's scores beside those of the final signal, on the dates of the signal's decisions. A model that answers the
 * signal's question is scored as that signal, and any other on its own target. A lone model has the signal's scores.
 */
export async function scoreModels(
  walk: WalkForward,
  decided: Decided,
  decisions: Decision[],
  final: Scoring | undefined,
): Promise<Exhibit> {
  const { models, source, signalTarget } = decided.data.compiled;
  const dates = new Set(decisions.map(({ asOf }) => asOf));
  const toRow = (
    model: string,
    type: string,
    target: Model['target'],
    scoring: Scoring | undefined,
  ): Exhibit[number] => {
    const scores = Object.entries(scoring?.scores ?? {}).map(
      ([key, score]) => [key, Number.isFinite(score) ? score : null] as const,
    );
    const metric = scoring?.contest.score ?? null;
    return {
      model,
      type,
      target: target ? ('of' in target ? target.of : target.type) : null,
      metric,
      score: scores.find(([key]) => key === metric)?.[1] ?? null,
      outcomes: scoring?.contest.strategy.length ?? 0,
      ...Object.fromEntries(scores),
    };
  };

  const rows: Exhibit = [];
  for (const model of models) {
    const isFinal = model === source.model && canStandIn(decided.data, model);
    // A model that the signal does not read must not fail the backtest.
    const scoring = isFinal
      ? final
      : await scoreModel(walk, decided, model, dates).catch((error: unknown) => {
          if (!isRefusal(error)) throw error;
          return undefined;
        });
    rows.push(toRow(model.name, model.settings.type, model.target, scoring));
  }
  return [...rows, toRow('(signal)', walk.setup.strategy.signal.type, signalTarget, final)];
}
