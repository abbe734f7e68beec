import { isDeepStrictEqual } from 'node:util';
import {
  daysIn,
  DEFAULT_LAG,
  DEFAULT_STALE_AFTER,
  didYouMean,
  formatDay,
  Refusal,
  type Day,
  type Feed,
  type FeedReport,
  type Frequency,
  type SourceSeries,
} from '@leadline/domain';
import { planLoad, planNewLag, type History, type LoadPlan } from '@leadline/series';
import type { LedgerWriter, SeriesSettingsRow } from '@leadline/store';

export interface Source {
  source: string;
  hash: string;
  cursor: string | null;
  series: SourceSeries[];
}

interface Options {
  name: string;
  feed: Feed;
  restate: boolean;
  today: Day;
  /** Of the whole workspace. */
  feedNames: string[];
}

/** Stores what one feed brought, inside one transaction. */
export class FeedLoad {
  private readonly outcome: Pick<FeedReport, 'loads' | 'warnings'> = { loads: [], warnings: [] };
  private readonly batches = new Map<string, number>();
  private readonly delivered = new Set<string>();

  constructor(
    private readonly ledger: LedgerWriter,
    private readonly options: Options,
  ) {}

  async store(sources: Source[]): Promise<Pick<FeedReport, 'loads' | 'warnings'>> {
    const { name, restate } = this.options;
    const before = await this.ledger.seriesOf(name);
    if (!restate) for (const series of before) await this.applySettings(series);
    for (const { series, ...source } of sources) {
      for (const each of series) await this.storeSeries(source, each);
      await this.ledger.rememberSource({ feed: name, ...source });
    }
    const left = before.map((series) => series.name).filter((series) => !this.delivered.has(series));
    if (restate && left.length > 0) {
      await this.ledger.retire(left);
      this.outcome.warnings.push(`no longer in the feed: ${left.join(', ')}`);
    }
    this.warnOfMisspeltSettings(new Set([...before.map((series) => series.name), ...this.delivered]));
    return this.outcome;
  }

  private settingsOf(name: string, frequency: Frequency): SeriesSettingsRow {
    const {
      name: feed,
      feed: { series, simulated },
    } = this.options;
    const { lag, staleAfter, description = null } = Object.hasOwn(series, name) ? series[name] : {};
    return {
      name,
      feed,
      frequency,
      lag: lag ? daysIn(lag) : DEFAULT_LAG[frequency],
      staleAfter: staleAfter ? daysIn(staleAfter) : DEFAULT_STALE_AFTER[frequency],
      simulated,
      description,
    };
  }

  /** Edits to the feed's YAML take effect whether or not its data changed. */
  private async applySettings(current: SeriesSettingsRow): Promise<void> {
    const settings = this.settingsOf(current.name, current.frequency);
    if (isDeepStrictEqual(settings, current)) return;
    const stored = settings.lag === current.lag ? undefined : await this.ledger.history(current.name);
    const plan = stored && planNewLag(stored, settings.lag, this.options.today);
    if (plan?.rows.periods.length)
      await this.append({ source: `feeds/${settings.feed}.yaml`, hash: '' }, settings, stored, plan);
    else await this.ledger.updateSettings(settings);
  }

  private async storeSeries(source: Pick<Source, 'source' | 'hash'>, incoming: SourceSeries): Promise<void> {
    const { name, frequency, periods } = incoming;
    if (periods.length === 0) return;
    const { today, feedNames } = this.options;
    const settings = this.settingsOf(name, frequency);
    const stored = await this.ledger.history(name);
    // A second file of the same series adds to the history that the first one restated.
    const restate =
      (this.options.restate || (stored !== undefined && stored.simulated !== settings.simulated)) &&
      !this.delivered.has(name);
    this.delivered.add(name);

    if (
      stored &&
      stored.feed !== settings.feed &&
      feedNames.includes(stored.feed) &&
      !(await this.ledger.isRetired(name))
    ) {
      throw new Refusal(
        `${source.source}: ${name} belongs to the feed ${stored.feed}. Rename the column, or take it out of that feed and run \`leadline ingest ${stored.feed} --restate\``,
      );
    }
    if (stored && stored.frequency !== frequency && !restate) {
      throw new Refusal(
        `${source.source}: ${name} was ${stored.frequency} and is now ${frequency}. If that is right, run \`leadline ingest ${settings.feed} --restate\``,
      );
    }

    const plan = planLoad(stored?.frequency === frequency ? stored : undefined, incoming, {
      lag: settings.lag,
      today,
      restate,
    });
    for (const { releasedOn, reason } of plan.skipped)
      this.outcome.warnings.push(
        `${source.source}: skipped the ${formatDay(releasedOn)} vintage of ${name}, because ${reason}`,
      );
    if (plan.rows.periods.length > 0) await this.append(source, settings, stored, plan);
    else if (stored) await this.ledger.updateSettings(settings);
  }

  private async append(
    { source, hash }: Pick<Source, 'source' | 'hash'>,
    settings: SeriesSettingsRow,
    stored: History | undefined,
    plan: LoadPlan,
  ): Promise<void> {
    const batch = this.batches.get(source) ?? (await this.ledger.openBatch({ feed: settings.feed, source, hash }));
    this.batches.set(source, batch);
    await this.ledger.append(batch, settings, stored, plan);
    this.outcome.loads.push({ series: settings.name, source, rows: plan.rows.periods.length, change: plan.change });
  }

  /** A lag under a misspelt name would leave the real series on the default lag. */
  private warnOfMisspeltSettings(names: Set<string>): void {
    const {
      name: feed,
      feed: { series },
    } = this.options;
    const unconfigured = [...names].filter((name) => !Object.hasOwn(series, name));
    for (const name of Object.keys(series)) {
      const hint = names.has(name) ? '' : didYouMean(name, unconfigured);
      if (hint)
        this.outcome.warnings.push(`feeds/${feed}.yaml has settings for ${name}, which the feed does not hold.${hint}`);
    }
  }
}
