import type { Day } from '@leadline/domain';
import { shareAcrossDates, latestStableFrom, type Column } from '@leadline/series';
import { compileStrategy, type CompiledStrategy } from '../compiled-strategy';
import { FeatureView, type Columns } from '../feature-view';
import { mapFrames, type FeatureSet } from '../features';
import type { Model } from '../models/model';
import { modelKind } from '../models/registry';
import type { Fits, ModelOutputs, Prediction } from '../predictions';
import { FREQUENCY_OF } from '../schema-parts';
import { createTarget } from '../targets/registry';
import { isUnfit } from '../unfit';
import { daysBetweenDecisions, decisionColumn, tabulateOutputs } from './output-columns';

/** Gives a model the features and the outputs of other models, as they stood on each date. */
export class ModelViews {
  private readonly compiled: CompiledStrategy;
  private readonly walkedColumns = new Map<Model, Columns>();

  /** `outputs` must hold the walk-forward predictions that the models read. A view hides those after its date. */
  constructor(
    private readonly features: FeatureSet,
    private readonly outputs: ModelOutputs,
  ) {
    this.compiled = compileStrategy(features.setup);
  }

  /** What `use` makes of the model's view on each date. A model with states sees its own too, once `fits` has it. */
  map<Result>(model: Model, fits: Fits, dates: Day[], use: (view: FeatureView) => Result): Result[] {
    return mapFrames(this.features, dates, (frame) =>
      shareAcrossDates(
        frame.dates,
        (date) => {
          const histories = new Map<string, Columns>();
          const viewFor = (reader: Model): FeatureView => {
            const states = [...reader.parents, reader.name].flatMap((name) => [...(histories.get(name) ?? [])]);
            return new FeatureView(new Map([...frame.columns, ...this.readWalks(reader), ...states]), date);
          };
          for (const each of [...this.compiled.ancestorsOf(model), model]) {
            const [{ states }, fit] = [modelKind(each.settings), fits.get(each.name)];
            if (states && fit && !isUnfit(fit)) histories.set(each.name, states.history(each, fit, viewFor(each)));
          }
          const computed = [...histories.values()].flatMap((columns) => [...columns.values()]);
          return { columns: viewFor(model).columns, stableFrom: latestStableFrom(computed) };
        },
        ({ columns }, served) => served.map((date) => use(new FeatureView(columns, date))),
      ),
    );
  }

  /** The walk-forward predictions of those of the model's parents that are read in that way. */
  private readWalks(reader: Model): Columns {
    const cached = this.walkedColumns.get(reader);
    if (cached) return cached;
    const frequency = FREQUENCY_OF[reader.scope.every];
    const columns = new Map<string, Column>();
    for (const parent of reader.parents.map((name) => this.compiled.model(name))) {
      if (modelKind(parent.settings).states) continue;
      const made = (this.outputs.get(parent.name) ?? []).flatMap((refit) => refit.made);
      const dates = made.map(({ date }) => date);
      for (const [key, values] of tabulateOutputs(parent, inReadersTerms(reader, parent, made)))
        columns.set(key, decisionColumn(dates, values, frequency, daysBetweenDecisions(frequency)));
    }
    this.walkedColumns.set(reader, columns);
    return columns;
  }
}

/** A model that learns the change in a feature could make nothing of its forecast level, so it reads that as a change too. */
function inReadersTerms(reader: Model, parent: Model, made: Prediction[]): Prediction[] {
  if (!('target' in reader.settings) || !reader.target || !parent.target) return made;
  const [own, theirs] = [reader.target, parent.target].map((target) => createTarget(target, reader.scope));
  const { change } = own;
  if (!change || own.observable?.feature !== theirs.observable?.feature) return made;
  return made.map((each) => ({ ...each, values: [change.fromLevel(each.values[0], each.last ?? NaN)] }));
}
