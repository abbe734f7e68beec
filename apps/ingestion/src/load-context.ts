import { daysIn, DEFAULT_LAG, DEFAULT_STALE_AFTER, Refusal } from '@leadline/domain';
import type { Checks, Day, Feed, FeedReport, Frequency, SeriesSettings } from '@leadline/domain';
import type { Receipt } from '@leadline/series';
import type { Addition, LedgerWriter, NewBatch, SeriesSettingsRow, StoredSeries } from '@leadline/store';

export type Outcome = Pick<FeedReport, 'loads' | 'warnings' | 'quarantined'>;

export const emptyOutcome = (): Outcome => ({ loads: [], warnings: [], quarantined: [] });

/** A feed's YAML, as it bears on each of its series. */
export class FeedRules {
  constructor(
    readonly name: string,
    readonly feed: Feed,
    /** Of the whole workspace. */
    private readonly feedNames: string[],
  ) {}

  settingsOf(name: string, frequency: Frequency): SeriesSettingsRow {
    const { lag, staleAfter, description = null } = this.listed(name);
    return {
      name,
      feed: this.name,
      frequency,
      lag: lag ? daysIn(lag) : DEFAULT_LAG[frequency],
      staleAfter: staleAfter ? daysIn(staleAfter) : DEFAULT_STALE_AFTER[frequency],
      simulated: this.feed.simulated,
      description,
    };
  }

  checksOf(name: string): Checks {
    return { ...this.feed.checks, ...this.listed(name).checks };
  }

  refuseForeign(stored: StoredSeries | undefined, source: string): void {
    if (!stored || stored.feed === this.name || stored.retired || !this.feedNames.includes(stored.feed)) return;
    throw new Refusal(
      `${source}: ${stored.name} belongs to the feed ${stored.feed}. Rename the column, or take it out of that feed and run \`leadline ingest ${stored.feed} --restate\``,
    );
  }

  private listed(name: string): SeriesSettings {
    return Object.hasOwn(this.feed.series, name) ? this.feed.series[name] : {};
  }
}

/** What the steps of one transaction share. */
export interface LoadContext {
  ledger: LedgerWriter;
  rules: FeedRules;
  today: Day;
  receipt: Receipt;
  outcome: Outcome;
}

const changes = ({ plan }: Addition): boolean => plan.rows.periods.length > 0 || plan.startsHistory;

/** A batch that comes to exist only once something changes. */
export class BatchWriter {
  private id?: number;
  private readonly waiting: Addition[] = [];

  constructor(
    private readonly context: Pick<LoadContext, 'ledger' | 'outcome'>,
    readonly batch: NewBatch,
  ) {}

  async add(additions: Addition[]): Promise<void> {
    const { ledger, outcome } = this.context;
    // One that changes nothing need not keep its history in memory.
    for (const each of additions) this.waiting.push(changes(each) ? each : { ...each, stored: undefined });
    const changed = additions.filter(changes);
    if (this.id === undefined && changed.length === 0) return;
    this.id ??= await ledger.openBatch(this.batch);
    await ledger.append(this.id, this.waiting.splice(0));
    const { source } = this.batch;
    for (const { settings, plan } of changed) {
      const { change, rows } = plan;
      outcome.loads.push({ batch: this.id, series: settings.name, source, rows: rows.periods.length, change });
    }
  }
}
