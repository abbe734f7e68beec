import { formatDay, parseDay, type SourceSeries } from '@leadline/domain';
import { withCopiesCorrected, type History, type Suspect } from '@leadline/series';
import type { HeldContent, HeldEntry } from '@leadline/store';
import type { LoadContext, Source } from './load-context';

/** Whether a delivery has a later word on all that an entry would change. */
function supersedes({ periods, releases }: SourceSeries, source: string, entry: HeldEntry): boolean {
  const vintage = parseDay(entry.vintage);
  // A source may have removed the vintage, or have corrected it so that it changes nothing.
  if (releases)
    return (
      releases.includes(vintage) ||
      (entry.source === source && releases.some((day) => day < vintage) && releases.some((day) => day > vintage))
    );
  // No later delivery will cover a date that was mistyped into the future.
  const isAhead = entry.last > vintage + 1;
  if (isAhead && entry.first > vintage + 1) return entry.source === source;
  const last = isAhead ? entry.first : entry.last;
  return periods[0] <= entry.first && periods[periods.length - 1] >= last;
}

/** One feed's quarantine during a load: it holds what is suspect, and closes the entries that are out of date. */
export class Holding {
  private everHeld?: HeldEntry[];

  private constructor(
    private readonly context: LoadContext,
    /** The entries that are held, by series. */
    private readonly held: Map<string, HeldEntry[]>,
  ) {}

  /** An entry whose release was undone stays open while its source repeats the values, which `leftOut` says. */
  static async open(context: LoadContext, leftOut: Set<number>): Promise<Holding> {
    const held = new Map<string, HeldEntry[]>();
    for (const entry of await context.ledger.quarantine.list({ feed: context.rules.name, status: 'held' }))
      if (!leftOut.has(entry.batchId ?? 0)) held.set(entry.series, [...(held.get(entry.series) ?? []), entry]);
    return new Holding(context, held);
  }

  /** Carries a correction of a vintage that was held into the later vintages that took over its values. */
  async correctCopies(incoming: SourceSeries, stored: History): Promise<SourceSeries> {
    const { ledger, rules } = this.context;
    this.everHeld ??= await ledger.quarantine.list({ feed: rules.name });
    let corrected = incoming;
    for (const { id } of this.everHeld.filter(
      ({ series, status }) => series === incoming.name && status !== 'released',
    )) {
      const { vintage: day, series: snapshot } = await ledger.quarantine.readContent(id);
      if (day !== undefined) corrected = withCopiesCorrected(corrected, stored, { day, snapshot });
    }
    return corrected;
  }

  /** Holds the suspects and gives their new entries. Closes the entries on which this delivery has a later word. */
  async record(
    { source, hash }: Pick<Source, 'source' | 'hash'>,
    incoming: SourceSeries,
    suspects: Suspect[],
    { restate, heldBy }: Pick<HeldContent, 'restate' | 'heldBy'>,
  ): Promise<number[]> {
    const { ledger, rules, outcome, receipt } = this.context;
    const { name, frequency } = incoming;
    const earlier = this.held.get(name) ?? [];
    if (earlier.length + suspects.length === 0) return [];

    const added: number[] = [];
    const checks = JSON.stringify(rules.checksOf(name));
    const common = { feed: rules.name, source, hash, checks, position: receipt.ledger };
    const current: HeldEntry[] = [];
    for (const { releasedOn, reason, snapshot, span } of suspects) {
      const whole = snapshot ? { series: { name, frequency, ...snapshot }, vintage: releasedOn } : { series: incoming };
      const entry = await ledger.quarantine.hold(
        { ...common, vintage: releasedOn, reason, first: span[0], last: span[1] },
        { ...whole, restate: restate && !snapshot, simulated: rules.feed.simulated, heldBy },
      );
      if (entry.status !== 'held') continue;
      current.push(entry);
      if (earlier.some(({ id }) => id === entry.id)) continue;
      added.push(entry.id);
      outcome.quarantined.push({ id: entry.id, series: name, vintage: formatDay(releasedOn), reason });
    }

    const others = earlier.filter((entry) => !current.some(({ id }) => id === entry.id));
    const closed = others.filter((entry) => supersedes(incoming, source, entry));
    await this.close(closed);
    this.held.set(name, [...others.filter((entry) => !closed.includes(entry)), ...current]);
    return added;
  }

  /** Closes the entries of series that their own source no longer holds, as after a rename has been mapped. */
  async closeAbsent(sources: Source[]): Promise<void> {
    const whole = new Map(sources.filter(({ isWhole }) => isWhole).map((each) => [each.source, each.series]));
    const isAbsent = ({ source, series }: HeldEntry): boolean =>
      whole.get(source)?.every(({ name }) => name !== series) ?? false;
    await this.close([...this.held.values()].flat().filter(isAbsent));
  }

  private close(entries: HeldEntry[]): Promise<void> {
    const ids = entries.map(({ id }) => id);
    return this.context.ledger.quarantine.update(ids, { status: 'superseded' });
  }
}
