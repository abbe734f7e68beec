import { Refusal, type Checks, type SourceSeries } from '@leadline/domain';
import { allocateRows, coverageOf, insertionOf, isSame, planLoad, knownValue, withLoad } from '@leadline/series';
import type { History } from '@leadline/series';
import type { HeldContent, HeldEntry } from '@leadline/store';
import { BatchWriter, type FeedRules, type LoadContext } from './load-context';

export function hasNewChecks(rules: FeedRules, { series, checks }: HeldEntry): boolean {
  return checks !== JSON.stringify(rules.checksOf(series));
}

/** Whether a later load gave any of the delivery's periods another value. */
function isOvertaken({ periods, values }: SourceSeries, then: History | undefined, now: History): boolean {
  return periods.some((period, row) => {
    const value = knownValue(now, period, Infinity);
    return value !== values[row] && !isSame(value, then ? knownValue(then, period, Infinity) : NaN);
  });
}

function incomingOf({ series, vintage }: HeldContent, stored: History | undefined): SourceSeries {
  return vintage === undefined ? series : { ...series, ...insertionOf(stored ?? allocateRows(0), series, vintage) };
}

/** Loads quarantined vintages, as one batch for each delivery that they came in. */
class Release {
  private batch?: BatchWriter;
  private readonly inBatch = new Set<string>();

  constructor(private readonly context: LoadContext) {}

  /** Gives the reason why the entry stays held. Without checks, only newer data is one. */
  async load(entry: HeldEntry, checks?: Checks): Promise<string | undefined> {
    const { ledger, rules, today, receipt } = this.context;
    const content = await ledger.quarantine.contentOf(entry.id);
    const found = await ledger.stored(entry.series);
    rules.refuseForeign(found, entry.source);
    const { simulated } = content;
    if (simulated !== rules.feed.simulated) return "the feed's `simulated` setting has changed since it came";
    const stored = found?.simulated === simulated ? found : undefined;
    const incoming = incomingOf(content, stored);
    if (stored && !incoming.releases && isOvertaken(incoming, await ledger.stored(stored.name, entry.position), stored))
      return 'a later batch has newer values for its periods';

    const settings = rules.settingsOf(entry.series, incoming.frequency);
    const { restate } = content;
    // A delivery of many vintages is let in as a whole, but each of them must still pass.
    const overruled = checks === undefined &&
      content.series.releases && { restate: true, checks: rules.checksOf(entry.series) };
    const plan = planLoad(stored, incoming, {
      lag: settings.lag,
      today,
      receipt,
      restate,
      late: true,
      checks,
      ...overruled,
    });
    if (plan.suspects.length > 0 && !overruled) return plan.suspects[0].reason;

    const coverage = coverageOf(incoming, withLoad(stored, plan));
    const delivered = { frequency: incoming.frequency, simulated, restate, receipt, late: true, ...coverage };
    await this.batchFor(entry).add([{ settings, stored, plan, delivered }]);
    await ledger.quarantine.update([entry.id], { status: 'released' });
    // Its source may hold later vintages that were suspect only beside the one before this.
    if (incoming.releases) await ledger.forgetSource(entry.feed, entry.source);
    return undefined;
  }

  private batchFor({ feed, series, source, hash }: HeldEntry): BatchWriter {
    if (this.batch?.batch.hash !== hash || this.inBatch.has(series)) {
      this.batch = new BatchWriter(this.context, { feed, kind: 'release', source, hash, read: 0 });
      this.inBatch.clear();
    }
    this.inBatch.add(series);
    return this.batch;
  }
}

async function retry(context: LoadContext, isDue: (entry: HeldEntry) => boolean): Promise<void> {
  const { ledger, rules } = context;
  const held = (await ledger.quarantine.list({ feed: rules.name, status: 'held' })).filter(isDue);
  const release = new Release(context);
  for (const entry of held.sort((a, b) => a.vintage.localeCompare(b.vintage) || a.id - b.id)) {
    const checks = rules.checksOf(entry.series);
    const reason = await release.load(entry, checks);
    if (reason) await ledger.quarantine.update([entry.id], { checks: JSON.stringify(checks), reason });
  }
}

/** Lets in what passes the checks now that they have been edited. */
export function judgeAgain(context: LoadContext): Promise<void> {
  return retry(context, (entry) => hasNewChecks(context.rules, entry));
}

/** Later vintages that were held for the same cause follow by themselves. */
export async function releaseEntries(context: LoadContext, ids: number[]): Promise<void> {
  const { ledger, rules } = context;
  const entries = (await ledger.quarantine.find(ids)).filter(
    ({ feed, status }) => feed === rules.name && (status === 'held' || status === 'dropped'),
  );
  const release = new Release(context);
  for (const entry of entries) {
    const reason = await release.load(entry);
    if (reason) throw new Refusal(`entry ${entry.id} cannot be released, because ${reason}`);
  }
  const released = new Map(entries.map(({ series, vintage }) => [series, vintage]));
  await retry(context, ({ series, vintage }) => vintage >= (released.get(series) ?? '9999'));
}
