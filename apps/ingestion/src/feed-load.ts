import { didYouMean, formatDay, parseDay, type SourceSeries } from '@leadline/domain';
import { coverageOf, planLoad, planNewLag, withLoad, type Suspect } from '@leadline/series';
import type { Addition, HeldEntry, SeriesSettingsRow, StoredSeries } from '@leadline/store';
import { BatchWriter, type FeedRules, type LoadContext } from './load-context';
import { judgeAgain } from './release';

export interface Source {
  source: string;
  hash: string;
  cursor: string | null;
  series: SourceSeries[];
}

export function hasNewSettings(rules: FeedRules, current: SeriesSettingsRow): boolean {
  const wanted = rules.settingsOf(current.name, current.frequency);
  return Object.entries(wanted).some(([key, value]) => current[key as keyof SeriesSettingsRow] !== value);
}

/** A lag under a misspelt name would leave the real series on the default lag. */
export function misspeltSettings({ name: feed, feed: { series } }: FeedRules, names: Set<string>): string[] {
  const unconfigured = [...names].filter((name) => !Object.hasOwn(series, name));
  return Object.keys(series).flatMap((name) => {
    const hint = names.has(name) ? '' : didYouMean(name, unconfigured);
    return hint ? `feeds/${feed}.yaml has settings for ${name}, which the feed does not hold.${hint}` : [];
  });
}

/** Stores what one feed brought, inside one transaction. */
export class FeedLoad {
  private readonly delivered = new Set<string>();
  /** Quarantine entries, by series. */
  private readonly held = new Map<string, HeldEntry[]>();

  constructor(
    private readonly context: LoadContext,
    private readonly restate: boolean,
  ) {}

  async store(sources: Source[]): Promise<void> {
    const { ledger, rules, outcome } = this.context;
    const before = await ledger.seriesOf(rules.name);
    if (!this.restate) await this.applySettings(before.filter((series) => hasNewSettings(rules, series)));
    await judgeAgain(this.context);
    for (const entry of await ledger.quarantine.list({ feed: rules.name, status: 'held' }))
      this.held.set(entry.series, [...(this.held.get(entry.series) ?? []), entry]);

    for (const source of sources) await this.storeSource(source);
    const left = before.map(({ name }) => name).filter((name) => !this.delivered.has(name));
    if (this.restate && left.length > 0) {
      await ledger.retire(left);
      outcome.warnings.push(`no longer in the feed: ${left.join(', ')}`);
    }
  }

  /** Edits to the feed's YAML take effect whether or not its data changed. */
  private async applySettings(edited: SeriesSettingsRow[]): Promise<void> {
    const { ledger, rules, today } = this.context;
    const source = `feeds/${rules.name}.yaml`;
    const batch = new BatchWriter(this.context, { feed: rules.name, kind: 'new lag', source, hash: '', read: 0 });
    for (const current of edited) {
      const settings = rules.settingsOf(current.name, current.frequency);
      const stored = settings.lag === current.lag ? undefined : await ledger.stored(current.name);
      const plan = stored && planNewLag(stored, settings.lag, today);
      if (plan?.rows.periods.length) await batch.add([{ settings, stored, plan }]);
      else await ledger.updateSettings(settings);
    }
  }

  private async storeSource({ series, ...origin }: Source): Promise<void> {
    const { ledger, rules } = this.context;
    const { source, hash } = origin;
    const read = series.reduce((count, { periods }) => count + periods.length, 0);
    const batch = new BatchWriter(this.context, { feed: rules.name, kind: 'delivery', source, hash, read });
    for await (const group of ledger.withStored(series.filter(({ periods }) => periods.length > 0))) {
      const additions: Addition[] = [];
      for (const [incoming, stored] of group) additions.push(...(await this.plan(origin, incoming, stored)));
      await batch.add(additions);
    }
    await ledger.rememberSource({ feed: rules.name, ...origin });
  }

  private async plan(
    origin: Pick<Source, 'source' | 'hash'>,
    incoming: SourceSeries,
    stored: StoredSeries | undefined,
  ): Promise<Addition[]> {
    const { ledger, rules, today, receipt } = this.context;
    const { name, frequency } = incoming;
    rules.refuseForeign(stored, origin.source);
    const settings = rules.settingsOf(name, frequency);
    const { lag, simulated } = settings;
    // Real values are no revision of simulated ones.
    const previous = stored?.simulated === simulated ? stored : undefined;
    // A second file of the same series adds to the history that the first one restated.
    const restate = this.restate && !this.delivered.has(name);
    const plan = planLoad(previous, incoming, { lag, today, receipt, restate, checks: rules.checksOf(name) });
    await this.quarantine(origin, incoming, plan.suspects, restate);

    const isChanged = plan.rows.periods.length > 0;
    if (isChanged || previous) this.delivered.add(name);
    if (!isChanged && (!previous || plan.suspects.length > 0)) return [];
    if (!isChanged && previous && (previous.retired || hasNewSettings(rules, previous)))
      await ledger.updateSettings(settings);
    const delivered = { frequency, simulated, restate, receipt, ...coverageOf(incoming, withLoad(previous, plan)) };
    return [{ settings, stored: previous, plan, delivered }];
  }

  /** Holds the suspects, and closes the entries that this delivery has a later word on. */
  private async quarantine(
    { source, hash }: Pick<Source, 'source' | 'hash'>,
    incoming: SourceSeries,
    suspects: Suspect[],
    restate: boolean,
  ): Promise<void> {
    const { ledger, rules, outcome } = this.context;
    const { name, frequency, periods, releases } = incoming;
    const earlier = this.held.get(name) ?? [];
    if (earlier.length + suspects.length === 0) return;

    const common = { feed: rules.name, source, hash, checks: JSON.stringify(rules.checksOf(name)) };
    const position = await ledger.position();
    const current: HeldEntry[] = [];
    for (const { releasedOn, reason, snapshot, span } of suspects) {
      const whole = snapshot ? { series: { name, frequency, ...snapshot }, vintage: releasedOn } : { series: incoming };
      const entry = await ledger.quarantine.hold(
        { ...common, position, vintage: releasedOn, reason, first: span[0], last: span[1] },
        { ...whole, restate: restate && !snapshot, simulated: rules.feed.simulated },
      );
      if (entry.status !== 'held') continue;
      current.push(entry);
      if (!earlier.some(({ id }) => id === entry.id))
        outcome.quarantined.push({ id: entry.id, series: name, vintage: formatDay(releasedOn), reason });
    }

    const isCovered = ({ first, last, vintage }: HeldEntry): boolean =>
      releases ? releases.includes(parseDay(vintage)) : periods[0] <= first && periods[periods.length - 1] >= last;
    const others = earlier.filter((entry) => !current.some(({ id }) => id === entry.id));
    await ledger.quarantine.update(
      others.filter(isCovered).map(({ id }) => id),
      { status: 'superseded' },
    );
    this.held.set(name, [...others.filter((entry) => !isCovered(entry)), ...current]);
  }
}
