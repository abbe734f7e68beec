import { firstDayOf, formatDay, parseDay, periodIndex, type Decision, type Exhibit } from '@leadline/domain';
import { describeStates } from '@leadline/hmm';
import { cellOf, EMPTY_COLUMN } from '@leadline/series';
import { computeFeatures } from '../features';
import type { NetworkFit } from '../models/network/ensemble';
import type { Fits } from '../predictions';
import type { RegimeFit } from '../models/regime/fit';
import { stateColumns, viewsOn } from '../models/regime/probabilities';
import type { PointInTimeData } from '../point-in-time-data';
import { byName, firstOfEachPeriod } from '../signals/decisions';
import { isUnfit } from '../unfit';
import type { WalkForward } from './walk-forward';

/** What the last refit learned. */
export function modelExhibits(
  walk: WalkForward,
  data: PointInTimeData,
  decisions: Decision[],
  fits: Fits,
): Record<string, Exhibit> {
  const regime = isUnfit(fits.regime) ? undefined : fits.regime;
  const network = isUnfit(fits.network) ? undefined : fits.network;
  const search = Object.entries({ regime, network }).flatMap(
    ([model, fit]) => fit?.trials.map((trial) => ({ model, ...trial, hitRate: trial.hitRate ?? null })) ?? [],
  );
  return {
    ...(regime && chainExhibits(regime)),
    ...(regime &&
      walk.setup.strategy.signal.type === 'regime' &&
      decisions.length > 0 && { history: threeHistories(walk, data, decisions, regime) }),
    ...(network && { lossCurves: lossCurves(network) }),
    ...(search.length > 0 && { search }),
  };
}

function chainExhibits({ states, hmm, encoding }: RegimeFit): Record<string, Exhibit> {
  const inputs = encoding.combine ? ['combined'] : encoding.inputs;
  return {
    transitions: hmm.model.transitions.map((row, at) => ({ from: states[at], ...byName(states, row) })),
    states: describeStates(hmm.model).map(({ means, expectedDuration, share }, at) => ({
      state: states[at],
      expectedDuration,
      share,
      ...byName(
        inputs.map((input) => `mean of ${input}`),
        means,
      ),
    })),
  };
}

/** The probability as it was called at the time, filtered with the last parameters, and smoothed with hindsight. */
function threeHistories(
  { setup, histories }: WalkForward,
  { hindsight }: PointInTimeData,
  decisions: Decision[],
  fit: RegimeFit,
): Exhibit {
  const { signal, evaluate } = setup.strategy;
  const state = signal.type === 'regime' ? signal.state : '';
  const date = parseDay(decisions[decisions.length - 1].asOf);
  const [view] = viewsOn(computeFeatures(setup, histories, [date]), [date]);
  const [filtered, smoothed] = (['filtered', 'smoothed'] as const).map(
    (kind) => stateColumns(fit, view, kind)[fit.states.indexOf(state)],
  );
  const reference = evaluate.reference === undefined ? EMPTY_COLUMN : hindsight.series(evaluate.reference);
  const calls = new Map(
    firstOfEachPeriod(decisions).flatMap((decision) =>
      decision.type === 'regime' ? [[decision.period, decision]] : [],
    ),
  );

  const rows = Array.from(filtered.periods, (index, cell) => {
    const day = firstDayOf(index, filtered.frequency);
    const call = calls.get(formatDay(day));
    return {
      period: formatDay(day),
      asCalled: call?.probabilities[state] ?? null,
      called: call ? call.state === state : null,
      filtered: filtered.values[cell],
      smoothed: smoothed.values[cell],
      reference: reference.values[cellOf(reference, periodIndex(day, reference.frequency))] ?? null,
    };
  });
  return rows.filter(({ period }) => period >= decisions[0].period);
}

export function lossCurves({ members, assets, settings }: NetworkFit): Exhibit {
  return members.flatMap((networks, seed) =>
    networks.flatMap(({ curves }, group) =>
      curves.training.map((training, epoch) => ({
        member: `${settings.shared ? '' : `${assets[group] ?? ''} `}seed ${seed + 1}`,
        epoch: epoch + 1,
        training,
        validation: curves.validation[epoch] ?? null,
      })),
    ),
  );
}
