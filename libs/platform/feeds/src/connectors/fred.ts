import { setTimeout as sleep } from 'node:timers/promises';
import { formatDay, parseDay, Refusal, type FeedOf } from '@leadline/domain';
import Papa from 'papaparse';
import { z } from 'zod';
import { SourceFault, type BuiltInConnector, type BuiltInDownload, type BuiltInKit } from './built-in';
import { fetchFiles } from './file';
import { textOfReply } from './reply';

const ROOT = 'https://api.stlouisfed.org/fred';
const ALL_TIME = { realtime_start: '1776-07-04', realtime_end: '9999-12-31' };
/** FRED allows 2,000; the rest is room for vintages that appear while we fetch. */
const VINTAGES_PER_REQUEST = 1900;

const PAUSE_MILLISECONDS = 510;

/** By server, when its last request ended. All feeds share these. */
const lastRequests = new Map<string, Promise<number>>();

/** FRED allows two requests a second. Counting the pause from each reply keeps to that however late a request arrives. */
function inTurn<Result>(server: string, request: () => Promise<Result>): Promise<Result> {
  const result = (lastRequests.get(server) ?? Promise.resolve(-Infinity))
    .then((ended) => sleep(Math.max(0, ended + PAUSE_MILLISECONDS - performance.now())))
    .then(request);
  const now = (): number => performance.now();
  lastRequests.set(server, result.then(now, now));
  return result;
}

const vintagesPage = z.object({ count: z.int(), vintage_dates: z.array(z.iso.date()) });
const observation = z.object({
  date: z.string(),
  realtime_start: z.string(),
  realtime_end: z.string(),
  value: z.string(),
});
const observationsPage = z.object({ count: z.int(), observations: z.array(observation) });
type Observation = z.infer<typeof observation>;

class NoVintages extends Refusal {}

class FredSeries {
  constructor(
    private readonly id: string,
    private readonly feed: FeedOf<'fred'>,
    private readonly kit: BuiltInKit,
  ) {}

  async download(): Promise<BuiltInDownload> {
    const rows = await this.vintageRows().catch(async (error: unknown) => {
      if (!(error instanceof NoVintages)) throw error;
      // Without a real-time span, FRED stamps each row with today, which is no release date.
      return (await this.observations({})).map(({ date, value }) => ({ date, value }));
    });
    const content = Papa.unparse(rows.map((row) => ({ series: this.id, ...row })));
    return { source: `fred:${this.id}`, content, read: { delimiter: ',', decimal: 'point', missing: [] } };
  }

  /** Each reply clips real-time dates to its window. The reader joins the pieces, as it drops any unchanged vintage. */
  private async vintageRows(): Promise<Observation[]> {
    const dates = await this.pages(
      'series/vintagedates',
      { ...ALL_TIME, limit: '10000' },
      vintagesPage,
      (page) => page.vintage_dates,
    );
    if (dates.length === 0) throw new NoVintages();
    const starts = [ALL_TIME.realtime_start, ...dates.filter((_, at) => at > 0 && at % VINTAGES_PER_REQUEST === 0)];
    const windows: Observation[][] = [];
    for (const [at, start] of starts.entries()) {
      const end = at + 1 < starts.length ? formatDay(parseDay(starts[at + 1]) - 1) : ALL_TIME.realtime_end;
      windows.push(await this.observations({ realtime_start: start, realtime_end: end }));
    }
    return windows.flat();
  }

  private observations(span: Record<string, string>): Promise<Observation[]> {
    return this.pages(
      'series/observations',
      { ...span, limit: '100000' },
      observationsPage,
      (page) => page.observations,
    );
  }

  private async pages<Page extends { count: number }, Item>(
    path: string,
    query: Record<string, string>,
    schema: z.ZodType<Page>,
    itemsOf: (page: Page) => Item[],
  ): Promise<Item[]> {
    let items: Item[] = [];
    let count: number | undefined;
    while (items.length < (count ?? 1)) {
      const page = schema.safeParse(await this.ask(path, { ...query, offset: String(items.length) })).data;
      if (!page) throw new SourceFault(`FRED's reply for ${this.id} is not in its documented form`);
      count ??= page.count;
      if (page.count !== count || (itemsOf(page).length === 0 && count > 0)) {
        throw new SourceFault(`FRED's pages for ${this.id} do not add up; it may have been updated meanwhile`);
      }
      items = items.concat(itemsOf(page));
    }
    return items;
  }

  private async ask(path: string, query: Record<string, string>): Promise<unknown> {
    const { feed, kit, id } = this;
    const key = kit.expand(feed.apiKey ?? (kit.context.trusted ? '${FRED_API_KEY}' : '${LEADLINE_FEED_FRED_API_KEY}'));
    const search = new URLSearchParams({ series_id: id, file_type: 'json', ...query, api_key: key });
    const root = kit.expand(feed.url ?? ROOT).replace(/\/$/, '');
    const reply = await inTurn(root, () => kit.get(`${root}/${path}?${search.toString()}`));
    if (reply.status !== 400) return reply.json();
    const message = /"error_message": ?"((?:[^"\\]|\\.)*)"/.exec(textOfReply(reply))?.[1] ?? textOfReply(reply);
    if (/not exist in ALFRED|no vintage/i.test(message)) throw new NoVintages(message);
    const cure = message.includes('does not exist') ? ' Give its id with `from`, or mark it `fileOnly: true`.' : '';
    throw new Refusal(`FRED refused ${id}: ${message}${cure}`);
  }
}

export const fetchFred: BuiltInConnector<FeedOf<'fred'>> = async (feed, kit) => {
  const entries = Object.entries(feed.series);
  const only = entries.filter(([, { fileOnly }]) => fileOnly).map(([name]) => name);
  if (entries.length === 0) throw new Refusal('A fred feed needs the ids of its series, as the keys of `series`');
  if (only.length > 0 && feed.path === undefined)
    throw new Refusal(`${only[0]} is fileOnly, so the feed needs a \`path\``);
  const downloads: BuiltInDownload[] = [];
  for (const [name, { from = name, fileOnly }] of entries) {
    if (!fileOnly) downloads.push(await new FredSeries(from, feed, kit).download());
  }
  const files =
    only.length > 0 && feed.path !== undefined ? await fetchFiles({ path: feed.path, read: feed.read }, kit) : [];
  return [...downloads, ...files.map((file) => ({ ...file, only }))];
};
