import type { SourceSeries } from '@leadline/domain';
import {
  describeCoverage,
  JoinedPieces,
  orderInstalments,
  planLoad,
  withLoad,
  type LoadPlan,
  type Piece,
  type Suspect,
} from '@leadline/series';
import type { HeldContent, NewBatch, StoredSeries } from '@leadline/store';
import { BatchWriter } from './batch-writer';
import { applySettings, hasNewSettings } from './feed-settings';
import { Holding } from './holding';
import type { LoadContext, Source } from './load-context';
import { judgeAgain } from './release';
import { suspectRenames } from './renames';
import { leaveOutOverruled, leaveOutWithdrawn, suspectOlderCopy, type Suspicion } from './screening';

/** Stores what one fetch of a feed brought, inside one transaction. `present` names its unchanged sources too. */
export async function storeSources(
  context: LoadContext,
  { sources, present, restate }: { sources: Source[]; present: Set<string>; restate: boolean },
): Promise<void> {
  const { ledger, rules, outcome } = context;
  const { ordered, pieces } = orderInstalments(sources);
  const known = await ledger.listFeedSeries(rules.name);
  const edited = known.filter((series) => hasNewSettings(rules, series));
  if (!restate) await applySettings(context, edited);
  await judgeAgain(context);
  const renames = await suspectRenames(context, { pieces, sources, present }, restate ? [] : known);
  const holding = await Holding.open(context, await leaveOutWithdrawn(context, pieces));

  const load = new FeedLoad(context, holding, ordered, restate);
  for await (const group of ledger.withStored([...pieces].map(([name, own]) => ({ name, own })))) {
    for (const [{ name, own }, stored] of group) {
      rules.refuseForeign(stored, own[0].origin.source);
      const remaining = own.filter(({ series }) => series.periods.length > 0);
      await load.addSeries(remaining, stored, stored ? undefined : renames.get(name));
    }
  }
  await load.commit();
  await holding.closeAbsent(sources);

  const left = known.map(({ name }) => name).filter((name) => !load.delivered.has(name));
  if (restate && left.length > 0) {
    await ledger.retire(left);
    outcome.warnings.push(`no longer in the feed: ${left.join(', ')}`);
  }
}

/** Plans one fetch series by series, in memory, and then stores a batch for each source that changed something. */
class FeedLoad {
  /** The series that this fetch brought or confirmed. */
  readonly delivered = new Set<string>();
  private readonly batches: Map<Source, NewBatch>;
  private readonly writer: BatchWriter;
  /** Sources that were held as one entry. They are all read again next time, so that correcting one is enough. */
  private readonly heldTogether = new Set<string>();
  /** The ids of the quarantine entries that each source has added. */
  private readonly entries = new Map<Source, number[]>();

  constructor(
    private readonly context: LoadContext,
    private readonly holding: Holding,
    sources: Source[],
    private readonly restate: boolean,
  ) {
    const toBatch = ({ source, hash, series }: Source): NewBatch => {
      const read = series.reduce((count, { periods }) => count + periods.length, 0);
      return { feed: context.rules.name, kind: 'delivery', source, hash, read };
    };
    this.batches = new Map(sources.map((source) => [source, toBatch(source)]));
    this.writer = new BatchWriter(context, [...this.batches.values()]);
  }

  /** Plans the pieces of one series in order, and gives its history once they are in. */
  async addSeries(
    pieces: Piece<Source>[],
    stored: StoredSeries | undefined,
    rename?: Suspicion,
  ): Promise<StoredSeries | undefined> {
    // Real values are no revision of simulated ones.
    let history = stored?.simulated === this.context.rules.feed.simulated ? stored : undefined;
    for (let start = 0; start < pieces.length;) {
      // A second file of the same series adds to the history that the first one restated.
      const restate = this.restate && !this.delivered.has(pieces[start].series.name);
      const joined = new JoinedPieces(pieces, start, restate ? undefined : history);
      history = await this.addJoined(joined, history, restate, rename);
      start += joined.pieces.length;
    }
    return history;
  }

  async commit(): Promise<void> {
    const { ledger, rules, receipt } = this.context;
    const ids = await this.writer.commit();
    // An entry comes after the batches of this fetch that were delivered before it, so they cannot have overtaken it.
    let position = receipt.ledger;
    for (const [source, batch] of this.batches) {
      position = ids.get(batch) ?? position;
      if (position > receipt.ledger) await ledger.quarantine.update(this.entries.get(source) ?? [], { position });
    }
    await ledger.rememberSources(rules.name, [...this.batches.keys()]);
    await ledger.forgetSources(rules.name, [...this.heldTogether]);
  }

  private async addJoined(
    joined: JoinedPieces<Source>,
    stored: StoredSeries | undefined,
    restate: boolean,
    rename: Suspicion | undefined,
  ): Promise<StoredSeries | undefined> {
    const { rules, today, receipt } = this.context;
    const { pieces } = joined;
    const { origin } = pieces[pieces.length - 1];
    const isUpdate = stored !== undefined && !restate;
    const incoming = isUpdate && pieces.length === 1 ? await this.mend(pieces[0], stored) : joined.series;
    const { name, frequency, periods } = incoming;
    if (periods.length === 0) return stored;

    const suspicion = isUpdate ? await suspectOlderCopy(this.context, { origin, series: incoming }, stored) : rename;
    if (suspicion) {
      const span: [number, number] = [periods[0], periods[periods.length - 1]];
      const suspect = { releasedOn: today, reason: suspicion.reason, span };
      await this.hold(pieces, incoming, [suspect], { restate, heldBy: suspicion.heldBy });
      return stored;
    }

    const { lag } = rules.settingsOf(name, frequency);
    const plan = planLoad(stored, incoming, { lag, today, receipt, restate, checks: rules.checksOf(name) });
    // A stored history tells the good instalments from the bad one. A first history is held whole, as one file is.
    if (isUpdate && plan.suspects.length > 0 && pieces.length > 1) {
      const half = pieces.length >> 1;
      return this.addSeries(pieces.slice(half), await this.addSeries(pieces.slice(0, half), stored));
    }
    await this.hold(pieces, incoming, plan.suspects, { restate });
    const parts = pieces.length > 1 ? pieces : [{ origin, series: incoming }];
    return this.keep(parts, joined.split(plan.rows), { stored, plan, restate });
  }

  private async hold(
    pieces: Piece<Source>[],
    incoming: SourceSeries,
    suspects: Suspect[],
    marks: Pick<HeldContent, 'restate' | 'heldBy'>,
  ): Promise<void> {
    const { origin } = pieces[pieces.length - 1];
    const isTogether = pieces.length > 1 && suspects.length > 0;
    if (isTogether) for (const piece of pieces) this.heldTogether.add(piece.origin.source);
    const source = isTogether ? `${origin.source} and ${pieces.length - 1} more` : origin.source;
    const added = await this.holding.record({ source, hash: origin.hash }, incoming, suspects, marks);
    if (added.length > 0) this.entries.set(origin, added.concat(this.entries.get(origin) ?? []));
  }

  private mend(piece: Piece<Source>, stored: StoredSeries): Promise<SourceSeries> {
    return piece.series.releases
      ? this.holding.correctCopies(piece.series, stored)
      : leaveOutOverruled(this.context, piece, stored);
  }

  /** Adds each piece's rows of the plan to the batch of its own source. */
  private async keep(
    pieces: Piece<Source>[],
    rows: LoadPlan['rows'][],
    { stored, plan, restate }: { stored: StoredSeries | undefined; plan: LoadPlan; restate: boolean },
  ): Promise<StoredSeries | undefined> {
    const { ledger, rules, receipt } = this.context;
    const { name, frequency } = pieces[0].series;
    const settings = rules.settingsOf(name, frequency);
    const isChanged = plan.rows.periods.length > 0;
    if (isChanged || stored) this.delivered.add(name);
    if (!isChanged && (!stored || plan.suspects.length > 0)) return stored;
    if (!isChanged && stored && (stored.retired || hasNewSettings(rules, stored)))
      await ledger.updateSettings(settings);

    const history = { ...withLoad(stored, plan), ...settings, retired: false };
    const coverage = describeCoverage(
      pieces.map(({ series }) => series),
      history,
    );
    const lastChanged = rows.findLastIndex(({ periods }) => periods.length > 0);
    pieces.forEach(({ origin }, at) => {
      const [isFirst, batch] = [at === 0, this.batches.get(origin)];
      const change = isFirst || !plan.startsHistory ? plan.change : 'new periods';
      const own = { rows: rows[at], startsHistory: isFirst && plan.startsHistory, change };
      const delivered = {
        frequency,
        simulated: settings.simulated,
        restate: isFirst && restate,
        receipt,
        ...coverage[at],
      };
      if (batch) this.writer.add(batch, { settings, plan: own, delivered }, at === lastChanged ? history : undefined);
    });
    return history;
  }
}
