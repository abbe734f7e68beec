import {
  BASES,
  cutPage,
  DEFAULT_PAGE,
  didYouMean,
  formatDay,
  NotFound,
  parseDay,
  quarantineEntrySchema,
  Refusal,
  type Amendment,
  type BatchView,
  type FeedStatus,
  type LedgerDesk,
  type LedgerQuery,
  type Page,
  type QuarantineEntry,
  type QuarantineQuery,
  type Revision,
} from '@leadline/domain';
import type { Platform } from '@leadline/pipeline';
import { todayOf } from '@leadline/runtime';
import type { History } from '@leadline/series';

export class StoreLedger implements LedgerDesk {
  constructor(private readonly platform: Platform) {}

  async batches({ limit = DEFAULT_PAGE, ...query }: LedgerQuery): Promise<Page<'batches', BatchView>> {
    const found = await this.platform.store.feeds.batches({ ...query, limit: limit + 1 });
    const { rows, next } = cutPage(found, limit, ({ id }) => id);
    return { batches: rows, next };
  }

  async quarantine({ limit = DEFAULT_PAGE, ...query }: QuarantineQuery): Promise<Page<'entries', QuarantineEntry>> {
    const found = await this.platform.store.feeds.quarantine.list({ ...query, limit: limit + 1 });
    const { rows, next } = cutPage(found, limit, ({ id }) => id);
    return { entries: rows.map((entry) => quarantineEntrySchema.parse(entry)), next };
  }

  async feedStatuses(): Promise<FeedStatus[]> {
    return this.platform.store.feeds.statuses(await this.platform.workspace.feedNames());
  }

  async revisions(name: string, asOf?: string): Promise<Revision[]> {
    const { periods, releases, values, bases } = await this.history(name);
    const day = asOf === undefined ? todayOf(this.platform.settings) : parseDay(asOf);
    const isReplaced = (row: number): boolean =>
      periods[row + 1] === periods[row] && releases[row + 1] === releases[row];
    return [...periods.keys()]
      .filter((row) => releases[row] <= day && !isReplaced(row))
      .map((row) => ({
        period: formatDay(periods[row]),
        releasedOn: formatDay(releases[row]),
        value: Number.isNaN(values[row]) ? null : values[row],
        basis: BASES[bases[row]],
      }));
  }

  async history(name: string): Promise<History> {
    const { series } = this.platform.store;
    const history = (await series.histories(await series.find([name]), await series.ledgerPosition())).get(name);
    if (history) return history;
    throw new NotFound(
      `There is no series ${name}.${didYouMean(name, await series.names()) || ' `leadline ingest` loads the feeds, and `leadline series` lists them'}`,
    );
  }

  /** Keeps the bytes for the run that will load them, and gives their id. */
  async upload(feed: string, read: () => Promise<Uint8Array>): Promise<string> {
    const { source } = await this.platform.workspace.feed(feed);
    if (source !== 'push') throw new Refusal(`The feed ${feed} takes no pushes: its source is ${source}, not push`);
    return this.platform.store.feeds.putUpload(await read());
  }

  /** The feeds that an amendment would change. Refuses one that cannot be made. */
  async feedsOf(amendment: Amendment): Promise<string[]> {
    const { feeds } = this.platform.store;
    if ('batch' in amendment) {
      const { batch: id, action } = amendment;
      const batch = await feeds.batch(id);
      if (!batch) throw new NotFound(`There is no batch ${id}`);
      if (batch.kind !== 'delivery' && batch.kind !== 'release')
        throw new Refusal(`Batch ${id} is a ${batch.kind}, and brought no data of its own`);
      if ((batch.status === 'withdrawn') === (action === 'withdraw'))
        throw new Refusal(`Batch ${id} is ${action === 'withdraw' ? 'withdrawn already' : 'not withdrawn'}`);
      return [batch.feed];
    }
    const entries = new Map((await feeds.quarantine.find(amendment.entries)).map((entry) => [entry.id, entry]));
    for (const id of amendment.entries) {
      const status = entries.get(id)?.status;
      if (!status) throw new NotFound(`There is no quarantine entry ${id}`);
      if (status !== 'held' && !(status === 'dropped' && amendment.action === 'release'))
        throw new Refusal(`Quarantine entry ${id} is ${status} already`);
    }
    return [...new Set([...entries.values()].map(({ feed }) => feed))];
  }
}
