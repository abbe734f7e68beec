import type { Day, SourceSeries } from '@leadline/domain';
import { countUpTo } from './column';
import { hasNewBase } from './false-step';
import { filterRows, knownValue, mergeRows, rowInForce, RowWriter, SOURCE, type Rows } from './history';
import { isSame, sideBySide, valuesInForce, type Values } from './vintages';

// A source goes on repeating a mistake after it has been mended in the store. These functions edit a delivery so that
// the mistake does not return, and so that a correction at the source does reach the store.

/** The delivery without the rows at these places. */
export function withoutPlaces(series: SourceSeries, places: number[]): SourceSeries {
  if (places.length === 0) return series;
  const dropped = new Set(places);
  const keeps = (_: number, place: number): boolean => !dropped.has(place);
  const { periods, values, releases } = series;
  return { ...series, periods: periods.filter(keeps), values: values.filter(keeps), releases: releases?.filter(keeps) };
}

function findPlace({ periods, releases }: SourceSeries, period: Day, release: Day): number {
  for (let place = countUpTo(periods, period) - 1; periods[place] === period; place--)
    if (!releases || releases[place] === release) return place;
  return -1;
}

export interface Repeats {
  /** Where the delivery brings back a withdrawn value. */
  places: number[];
  /** It changes or removes a withdrawn value, and brings no newer period, so somebody has put the source right. */
  isCorrected: boolean;
}

/** Compares a delivery with the rows of a withdrawn load of the same series. */
export function findRepeats(incoming: SourceSeries, withdrawn: Rows, stored: Rows | undefined): Repeats {
  const { periods, values, releases } = incoming;
  const rows = releases ? filterRows(withdrawn, (row) => withdrawn.bases[row] === SOURCE) : valuesInForce(withdrawn);
  const places: number[] = [];
  let isChanged = false;
  for (const [row, period] of rows.periods.entries()) {
    const kept = stored ? knownValue(stored, period, releases ? rows.releases[row] : Infinity) : NaN;
    if (isSame(kept, rows.values[row])) continue;
    const place = findPlace(incoming, period, rows.releases[row]);
    if (place < 0) isChanged ||= !releases && period > periods[0];
    else if (isSame(values[place], rows.values[row])) places.push(place);
    else isChanged ||= values[place] !== kept;
  }
  // New periods are of no use in a base year that has been withdrawn.
  if (stored && places.length > 0 && !releases) {
    const { before, after } = sideBySide(valuesInForce(stored), incoming);
    if (hasNewBase(before, after)) return { places: [...periods.keys()], isCorrected: false };
  }
  // A source that revises its latest values with each new period has corrected nothing by doing so.
  const newest = stored ? Math.max(...[stored, rows].map((each) => each.periods.at(-1) ?? -Infinity)) : Infinity;
  const isNews = !releases && periods[periods.length - 1] > newest;
  return { places, isCorrected: isChanged && !isNews };
}

/**
 * A vintage that follows a held one takes over that one's values, under its own date. If the source has since corrected
 * the held vintage, this adds the rows that correct those copies too.
 */
export function withCopiesCorrected(
  incoming: SourceSeries,
  stored: Rows,
  held: { day: Day; snapshot: Values },
): SourceSeries {
  const { releases } = incoming;
  if (!releases?.some((day) => day <= held.day) || !releases.some((day) => day >= held.day)) return incoming;
  const fromSource = { ...incoming, releases, bases: new Uint8Array(releases.length).fill(SOURCE) };
  const vintages = filterRows({ ...stored, arrivals: [] }, (row) => stored.bases[row] === SOURCE);
  const merged = mergeRows(vintages, fromSource);
  const corrections = new RowWriter(vintages.periods.length);
  vintages.periods.forEach((period, row) => {
    const day = vintages.releases[row];
    const isFirstSince =
      day > held.day && (vintages.periods[row - 1] !== period || vintages.releases[row - 1] < held.day);
    if (!isFirstSince || fromSource.releases[rowInForce(fromSource, period, day)] === day) return;
    const cell = countUpTo(held.snapshot.periods, period) - 1;
    const heldValue = held.snapshot.periods[cell] === period ? held.snapshot.values[cell] : NaN;
    if (isSame(vintages.values[row], heldValue) && !isSame(knownValue(merged, period, held.day), heldValue))
      corrections.add(period, day, knownValue(merged, period, day - 1), SOURCE);
  });
  if (corrections.count === 0) return incoming;
  const corrected = mergeRows(fromSource, corrections.finish());
  return { ...incoming, periods: corrected.periods, values: corrected.values, releases: corrected.releases };
}
