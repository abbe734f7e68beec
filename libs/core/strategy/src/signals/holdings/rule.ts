import { formatDay, type DecisionOf } from '@leadline/domain';
import type { PointInTimeData } from '../../point-in-time-data';
import type { Prediction } from '../../predictions';
import { dateOnOrAfter } from '../../schedule';
import type { SignalSettings } from '../schema';
import { listLegs } from './legs';
import { sizeHoldings } from './sizing';

/** The predictions' values in the order of the assets. An asset that has no value is not held. */
export function readWishes(assets: string[], predictions: Prediction[]): Float64Array[] {
  const places = new Map(assets.map((asset, at) => [asset, at]));
  // Most dates share one list of every asset, which is compared only once.
  let inOrder: string[] | undefined;
  const isInOrder = (names: string[]): boolean => {
    if (names !== inOrder && names.every((name, at) => name === assets[at])) inOrder = names;
    return names === inOrder;
  };
  return predictions.map(({ names, values }) => {
    const wishes = new Float64Array(assets.length);
    if (names.length === assets.length && isInOrder(names)) wishes.set(values);
    else names.forEach((name, at) => (wishes[places.get(name) ?? -1] = values[at]));
    return wishes;
  });
}

export function decideHoldings(
  settings: SignalSettings<'holdings'>,
  data: PointInTimeData,
  predictions: Prediction[],
): DecisionOf<'holdings'>[] {
  const { assets } = data.setup;
  const dates = predictions.map(({ date }) => date);
  const holdings = sizeHoldings(settings, data, dates, readWishes(assets, predictions));
  const legs = listLegs(settings.capital, data, dates, holdings);
  // Copies of one object share their layout, which makes thousands of wide ones several times quicker to fill.
  const blank = Object.fromEntries(assets.map((asset) => [asset, 0.5]));
  return holdings.map(({ weights, kept }, at) => {
    // An asset with no value is left out, so that one which is listed later changes no earlier decision.
    const { names } = predictions[at];
    const named = names.length === assets.length ? undefined : new Set(names);
    const byAsset = named ? {} : { ...blank };
    for (let asset = 0; asset < assets.length; asset++)
      if (!named || named.has(assets[asset])) byAsset[assets[asset]] = weights[asset];
    return {
      asOf: formatDay(dates[at]),
      period: formatDay(dateOnOrAfter('day', dates[at] + 1)),
      type: 'holdings',
      weights: byAsset,
      ...(kept.length > 0 && { withinBand: kept.map((asset) => assets[asset]) }),
      capital: settings.capital,
      legs: legs[at],
    };
  });
}
