import { daysIn, DEFAULT_LAG, DEFAULT_STALE_AFTER, Refusal } from '@leadline/domain';
import type { Checks, Day, Feed, FeedReport, Frequency, SeriesSettings } from '@leadline/domain';
import { checksFor, type Instalment, type Receipt } from '@leadline/series';
import type { LedgerWriter, SeriesSettingsRow, SourceState, StoredSeries } from '@leadline/store';

export type Outcome = Pick<FeedReport, 'loads' | 'warnings' | 'quarantined'>;

export const emptyOutcome = (): Outcome => ({ loads: [], warnings: [], quarantined: [] });

/** A source that has changed since the feed's last load. */
export interface Source extends Instalment, SourceState {
  /** It holds all that its source has, unlike a push or an answer to a cursor. */
  isWhole: boolean;
}

/** A feed's YAML, as it bears on each of its series. */
export class FeedRules {
  constructor(
    readonly name: string,
    readonly feed: Feed,
    /** The names of all the workspace's feeds. */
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
    return checksFor(this.feed, name);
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
