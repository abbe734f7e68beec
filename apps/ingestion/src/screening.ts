import type { SourceSeries } from '@leadline/domain';
import {
  checkOlderCopy,
  findRepeats,
  findRevisions,
  wasReplaced,
  withoutPlaces,
  type History,
  type Piece,
} from '@leadline/series';
import type { HeldContent } from '@leadline/store';
import type { LoadContext, Source } from './load-context';

export type Pieces = Map<string, Piece<Source>[]>;

export interface Suspicion {
  reason: string;
  heldBy: HeldContent['heldBy'];
}

const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

/** Takes the values of withdrawn batches out of the pieces that repeat them, and gives the ids of those batches. */
export async function leaveOutWithdrawn({ ledger, rules, outcome }: LoadContext, pieces: Pieces): Promise<Set<number>> {
  const loads = (await ledger.origins.withdrawnLoads(rules.name)).filter(({ name }) => pieces.has(name));
  const repeats: { piece: Piece<Source>; batchId: number; places: number[] }[] = [];
  const corrected = new Set<string>();
  for await (const group of ledger.withStored(loads)) {
    for (const [{ name, batchId, isRelease, rows }, stored] of group) {
      for (const piece of pieces.get(name) ?? []) {
        // A dated vintage whose release was undone is held by the checks again, as it was before.
        if (isRelease && piece.series.releases) continue;
        const { places, isCorrected } = findRepeats(piece.series, rows, stored);
        if (isCorrected) corrected.add(`${batchId} ${piece.origin.source}`);
        if (places.length > 0) repeats.push({ piece, batchId, places });
      }
    }
  }

  const leftOut = new Map<Piece<Source>, number[]>();
  const counts = new Map<number, number>();
  for (const { piece, batchId, places } of repeats) {
    if (corrected.has(`${batchId} ${piece.origin.source}`)) continue;
    leftOut.set(piece, places.concat(leftOut.get(piece) ?? []));
    counts.set(batchId, (counts.get(batchId) ?? 0) + places.length);
  }
  for (const [piece, places] of leftOut) piece.series = withoutPlaces(piece.series, places);
  for (const [id, values] of counts) {
    outcome.warnings.push(
      `left out ${count(values, 'value')} of batch ${id}, which is withdrawn. Correct the source, or run \`leadline batches restore ${id}\``,
    );
  }
  return new Set(counts.keys());
}

/** A source that only repeats what it said before does not overturn another source's later correction. */
export async function leaveOutOverruled(
  { ledger }: LoadContext,
  { origin: { source }, series }: Piece<Source>,
  stored: History,
): Promise<SourceSeries> {
  const { name, periods, values } = series;
  const reverted = findRevisions(stored, series).filter((place) => wasReplaced(stored, periods[place], values[place]));
  const earlier = reverted.length > 0 ? await ledger.origins.earlierDeliveries(name, source) : undefined;
  if (!earlier) return series;

  const said = new Map<number, number | null>();
  const lastWord = new Map<number, string>();
  const wanted = reverted.map((place) => periods[place]);
  for (const origin of await ledger.origins.valueOrigins(name, wanted)) {
    // A source that agreed with the store when it first came has no row of its own.
    if (origin.source === source || origin.batchId < earlier.firstBatch) said.set(origin.period, origin.value);
    lastWord.set(origin.period, origin.source);
  }
  const isOverruled = (place: number): boolean =>
    said.get(periods[place]) === values[place] && lastWord.get(periods[place]) !== source;
  return withoutPlaces(series, reverted.filter(isOverruled));
}

export async function suspectOlderCopy(
  { ledger, rules }: LoadContext,
  { origin, series }: Piece<Source>,
  stored: History,
): Promise<Suspicion | undefined> {
  const endsSooner = series.periods[series.periods.length - 1] < stored.periods[stored.periods.length - 1];
  if (!endsSooner || rules.checksOf(series.name).olderCopy === false || series.frequency !== stored.frequency)
    return undefined;
  if (findRevisions(stored, series).length === 0) return undefined;
  const earlier = await ledger.origins.earlierDeliveries(series.name, origin.source);
  const reason = checkOlderCopy(stored, series, earlier?.span);
  return reason === undefined ? undefined : { reason, heldBy: 'olderCopy' };
}
