import {
  cutPage,
  DEFAULT_PAGE,
  isRefusal,
  ledgerIdSchema,
  NotFound,
  quarantineEntrySchema,
  Refusal,
  type Amendment,
  type FeedStatus,
  type FeedView,
  type RunView,
  type SeriesSummary,
} from '@leadline/domain';
import { previewRelease } from '@leadline/series';
import type { Context, Handlers } from '../context';
import type { FEED_OPERATIONS } from '../contract/feeds';
import { visibleSeries } from '../lookups';
import { slicePage } from '../paging';
import { parseRequest } from '../parse-request';
import { UnreadableUpload } from '../refusals';
import { startRun } from '../runs/start-run';
import { waitForRun } from '../runs/view-run';

const PUSH_WAIT_MILLISECONDS = 25_000;

/** Leaves out addresses, headers and queries, which may hold secrets. */
async function viewFeed({ workspace }: Context, status: FeedStatus, series: SeriesSummary[]): Promise<FeedView> {
  const name = status.feed;
  const facts = {
    status,
    series: series.length,
    staleSeries: series.filter(({ stale }) => stale).length,
    lastRelease:
      series
        .map(({ lastRelease }) => lastRelease)
        .sort()
        .at(-1) ?? null,
  };
  try {
    const { source, description = null, simulated } = await workspace.feed(name);
    return { name, source, description, simulated, error: null, ...facts };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { name, source: null, description: null, simulated: false, error: error.message, ...facts };
  }
}

const parseId = (text: string): number => parseRequest(ledgerIdSchema, Number(text));

function startAmendment(context: Context, amend: Amendment): Promise<RunView> {
  return startRun(context, { kind: 'ingest', amend });
}

export const feedHandlers: Handlers<typeof FEED_OPERATIONS> = {
  async 'GET /v1/feeds'(query, context) {
    const series = await visibleSeries(context);
    const seriesIn = (name: string): SeriesSummary[] => series.filter(({ feed }) => feed === name);
    const names = (await context.workspace.feedNames()).filter(
      (name) => context.caller.scope === null || seriesIn(name).length > 0,
    );
    const { rows, next } = slicePage(names, query, (name) => name);
    const statuses = await context.store.feeds.statuses(rows);
    return { feeds: await Promise.all(statuses.map((each) => viewFeed(context, each, seriesIn(each.feed)))), next };
  },

  'GET /v1/feeds/status': async (_, { store, workspace }) => ({
    feeds: await store.feeds.statuses(await workspace.feedNames()),
  }),

  async 'POST /v1/feeds/{name}/push'({ name: feed, restate, file }, context) {
    const { source } = await context.workspace.feed(feed);
    if (source !== 'push') throw new Refusal(`The feed ${feed} takes no pushes: its source is ${source}, not push`);
    const upload = await context.store.feeds.putUpload(file);
    const started = await startRun(context, { kind: 'ingest', feed, restate, upload, publish: true });
    const run = await waitForRun(context, started, PUSH_WAIT_MILLISECONDS);
    const error = run.result?.feeds[0].error ?? run.error;
    if (error !== null) throw new UnreadableUpload(error);
    return run;
  },

  async 'GET /v1/batches'({ limit = DEFAULT_PAGE, ...query }, { store }) {
    const { rows, next } = cutPage(await store.feeds.batches({ ...query, limit: limit + 1 }), limit, ({ id }) => id);
    return { batches: rows, next };
  },

  'POST /v1/batches/{id}/withdraw': ({ id }, context) =>
    startAmendment(context, { action: 'withdraw', batch: parseId(id) }),

  'POST /v1/batches/{id}/restore': ({ id }, context) =>
    startAmendment(context, { action: 'restore', batch: parseId(id) }),

  async 'GET /v1/quarantine'({ limit = DEFAULT_PAGE, ...query }, { store }) {
    const found = await store.feeds.quarantine.list({ ...query, limit: limit + 1 });
    const { rows, next } = cutPage(found, limit, ({ id }) => id);
    return { entries: rows.map((entry) => quarantineEntrySchema.parse(entry)), next };
  },

  async 'GET /v1/quarantine/{id}'({ id, ...query }, { store: { feeds, series } }) {
    const entry = (await feeds.quarantine.find([parseId(id)])).at(0);
    if (!entry) throw new NotFound(`There is no quarantine entry ${id}`);
    // A released entry is shown beside what was stored when it was held.
    const position = entry.status === 'released' ? entry.position : await series.ledgerPosition();
    const stored = (await series.histories(await series.find([entry.series]), position)).get(entry.series);
    const { changes, values } = previewRelease(stored, await feeds.quarantine.readContent(entry.id));
    const { rows, next } = slicePage(values, query, ({ period }) => period);
    return { ...quarantineEntrySchema.parse(entry), changes, values: rows, next };
  },

  'POST /v1/quarantine/{id}/undo': ({ id }, context) =>
    startAmendment(context, { action: 'undo', entries: [parseId(id)] }),

  'POST /v1/quarantine/{id}/release': ({ id }, context) =>
    startAmendment(context, { action: 'release', entries: [parseId(id)] }),

  'POST /v1/quarantine/{id}/drop': ({ id }, context) =>
    startAmendment(context, { action: 'drop', entries: [parseId(id)] }),
};
