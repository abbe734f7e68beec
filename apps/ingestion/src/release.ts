import { Refusal, type Checks, type SourceSeries } from '@leadline/domain';
import {
  allocateRows,
  describeCoverage,
  insertVintage,
  isSame,
  planLoad,
  knownValue,
  withLoad,
} from '@leadline/series';
import type { History } from '@leadline/series';
import type { HeldContent, HeldEntry, NewBatch } from '@leadline/store';
import { BatchWriter } from './batch-writer';
import type { FeedRules, LoadContext } from './load-context';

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

function toDelivery({ series, vintage }: HeldContent, stored: History | undefined): SourceSeries {
  return vintage === undefined ? series : { ...series, ...insertVintage(stored ?? allocateRows(0), series, vintage) };
}

/**
 * Loads an entry as a batch of its own, so that its release can be undone. Gives the reason if it stays held. Without
 * checks, only newer data is such a reason.
 */
async function release(context: LoadContext, entry: HeldEntry, checks?: Checks): Promise<string | undefined> {
  const { ledger, rules, today, receipt } = context;
  const { id, feed, source, hash } = entry;
  const content = await ledger.quarantine.readContent(id);
  const { simulated, restate, heldBy } = content;
  if (checks && heldBy && checks[heldBy] !== false) return entry.reason;
  const found = await ledger.stored(entry.series);
  rules.refuseForeign(found, source);
  if (simulated !== rules.feed.simulated) return "the feed's `simulated` setting has changed since it came";
  const stored = found?.simulated === simulated ? found : undefined;
  const incoming = toDelivery(content, stored);
  if (stored && !incoming.releases && isOvertaken(incoming, await ledger.stored(stored.name, entry.position), stored))
    return 'a later batch has newer values for its periods';

  const settings = rules.settingsOf(entry.series, incoming.frequency);
  const ownChecks = rules.checksOf(entry.series);
  // A delivery of many vintages is let in as a whole, but each of them must still pass.
  const overruled = checks === undefined && content.series.releases && { restate: true, checks: ownChecks };
  const options = { lag: settings.lag, today, receipt, restate, late: true, checks, ...overruled };
  const plan = planLoad(stored, incoming, options);
  if (plan.suspects.length > 0 && !overruled) return plan.suspects[0].reason;

  const history = withLoad(stored, plan);
  const [coverage] = describeCoverage([incoming], history);
  const delivered = { frequency: incoming.frequency, simulated, restate, receipt, late: true, ...coverage };
  const batch: NewBatch = { feed, kind: 'release', source, hash, read: 0 };
  const writer = new BatchWriter(context, [batch]);
  writer.add(batch, { settings, plan, delivered }, history);
  const batchId = (await writer.commit()).get(batch) ?? null;
  await ledger.quarantine.update([id], { status: 'released', batchId, checks: JSON.stringify(ownChecks) });
  // Its source may hold later vintages that were suspect only beside the one before this.
  if (incoming.releases) await ledger.forgetSources(feed, [source]);
  return undefined;
}

async function retry(context: LoadContext, isDue: (entry: HeldEntry) => boolean): Promise<void> {
  const { ledger, rules } = context;
  const held = (await ledger.quarantine.list({ feed: rules.name, status: 'held' })).filter(isDue);
  for (const entry of held.sort((a, b) => a.vintage.localeCompare(b.vintage) || a.id - b.id)) {
    const checks = rules.checksOf(entry.series);
    const reason = await release(context, entry, checks);
    if (reason) await ledger.quarantine.update([entry.id], { checks: JSON.stringify(checks), reason });
  }
}

/** Lets in what passes the checks now that they have been edited. */
export function judgeAgain(context: LoadContext): Promise<void> {
  return retry(context, (entry) => hasNewChecks(context.rules, entry));
}

/** Releases the entries, and then the later ones of their series that pass the checks once these are in. */
export async function releaseEntries(context: LoadContext, ids: number[]): Promise<void> {
  const { ledger, rules } = context;
  const entries = (await ledger.quarantine.find(ids)).filter(
    ({ feed, status }) => feed === rules.name && (status === 'held' || status === 'dropped'),
  );
  for (const entry of entries) {
    const reason = await release(context, entry);
    if (reason) throw new Refusal(`entry ${entry.id} cannot be released, because ${reason}`);
  }
  const released = new Map(entries.map(({ series, vintage }) => [series, vintage]));
  await retry(context, ({ series, vintage }) => vintage >= (released.get(series) ?? '9999'));
}
