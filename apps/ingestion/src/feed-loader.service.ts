import {
  dayAt,
  isRefusal,
  errorMessage,
  Refusal,
  type Amendment,
  type FeedReport,
  type RunRequest,
} from '@leadline/domain';
import { fetchFeed, pushedDelivery, type Delivery, type FeedContext } from '@leadline/feeds';
import { Logger, clockNow, Settings, clockToday } from '@leadline/runtime';
import { isOutage, Store } from '@leadline/store';
import { WorkspaceSource, type Workspace } from '@leadline/workspace';
import { Injectable } from '@nestjs/common';
import { storeSources } from './feed-load';
import { hasNewSettings, misspeltSettings } from './feed-settings';
import { emptyOutcome, FeedRules, type LoadContext, type Outcome, type Source } from './load-context';
import { readHeldBeginnings, readSource } from './read-sources';
import { hasNewChecks, releaseEntries } from './release';
import { setWithdrawn, undoReleases } from './withdrawal';

type IngestRequest = Omit<Extract<RunRequest, { kind: 'ingest' }>, 'kind' | 'feed'>;

const emptyReport = (feed: string): FeedReport => ({ feed, sources: 0, unchanged: 0, stale: [], ...emptyOutcome() });

function describeOutcome({ error, sources, loads, quarantined }: FeedReport): string {
  const rows = loads.reduce((count, load) => count + load.rows, 0);
  const news = [
    ...(loads.length > 0
      ? [`${rows} ${rows === 1 ? 'row' : 'rows'} in ${new Set(loads.map(({ series }) => series)).size} series`]
      : []),
    ...(quarantined.length > 0 ? [`${quarantined.length} quarantined`] : []),
  ];
  return error ?? (news.join(', ') || (sources === 0 ? 'found nothing to read' : 'nothing new'));
}

@Injectable()
export class FeedLoaderService {
  constructor(
    private readonly store: Store,
    private readonly workspace: WorkspaceSource,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {}

  /** A feed that cannot be read is reported and stores nothing. */
  async load(name: string, request: IngestRequest, signal: AbortSignal): Promise<FeedReport> {
    const { store, logger, workspace } = this;
    const { amend, upload, publish = amend !== undefined && amend.action !== 'drop' } = request;
    const startedAt = clockNow(this.settings);
    const work = amend
      ? this.amend(name, amend)
      : workspace.withFiles((files) => this.fetchAndStore(files, name, request, signal));
    const report = await work.catch((error: unknown): FeedReport => {
      signal.throwIfAborted();
      if (isOutage(error)) throw error;
      if (!isRefusal(error)) logger.error({ feed: name, err: error }, 'feed failed');
      return { ...emptyReport(name), error: errorMessage(error) };
    });
    const failed = report.error !== undefined;
    if (!amend && !failed) await store.arrivals.recordLook(name, startedAt);
    if (publish && !failed) await store.feeds.requestRuns(name);
    // Nobody sent anything to a push feed that was only loaded with the rest.
    const isAttempt = !amend && (failed || upload !== undefined || !(await this.isPushFeed(name)));
    if (isAttempt) await store.feeds.recordOutcome(name, describeOutcome(report), failed);
    if (failed || report.quarantined.length > 0) logger.warn({ feed: name }, describeOutcome(report));
    return report;
  }

  private async isPushFeed(name: string): Promise<boolean> {
    return (await this.workspace.feed(name).catch(() => undefined))?.source === 'push';
  }

  private async readRules(name: string, workspace = this.workspace): Promise<FeedRules> {
    return new FeedRules(name, await workspace.feed(name), await workspace.feedNames());
  }

  private write(rules: FeedRules, outcome: Outcome, work: (context: LoadContext) => Promise<void>): Promise<void> {
    return this.store.series.write(async (ledger) => {
      const receipt = await ledger.arrivals.receipt(rules.name, this.settings);
      await work({ ledger, rules, outcome, receipt, today: dayAt(new Date(receipt.at)) });
    });
  }

  private async amend(feed: string, amendment: Amendment): Promise<FeedReport> {
    const { series } = this.store;
    const outcome = emptyReport(feed);
    if ('batch' in amendment) {
      const change = { feed, id: amendment.batch, isWithdrawn: amendment.action === 'withdraw' };
      await series.write((ledger) => setWithdrawn({ ledger, outcome }, change));
    } else if (amendment.action === 'undo') {
      await series.write((ledger) => undoReleases({ ledger, outcome }, feed, amendment.entries));
    } else if (amendment.action === 'release') {
      await this.write(await this.readRules(feed), outcome, (context) => releaseEntries(context, amendment.entries));
    } else {
      await series.write(async ({ quarantine }) => {
        const held = (await quarantine.find(amendment.entries)).filter(({ status }) => status === 'held');
        await quarantine.update(
          held.map(({ id }) => id),
          { status: 'dropped' },
        );
      });
    }
    return outcome;
  }

  private async fetchAndStore(
    workspace: Workspace,
    name: string,
    request: IngestRequest,
    signal: AbortSignal,
  ): Promise<FeedReport> {
    const { store, settings } = this;
    const rules = await this.readRules(name, workspace);
    if (rules.feed.source === 'push' && request.restate && !request.upload)
      return { ...emptyReport(name), warnings: ['a push feed is restated by a push with ?restate=true'] };
    const stored = await store.series.settingsOfFeed(name);
    // Real values are no revision of simulated ones.
    const restate = request.restate === true || stored.some(({ simulated }) => simulated !== rules.feed.simulated);
    const states = restate ? new Map<string, never>() : await store.series.sourceStates(name);
    const deliveries = await this.fetch(rules, request.upload, {
      name,
      workspace: workspace.folder,
      env: process.env,
      cursors: Object.fromEntries(
        [...states].flatMap(([source, { cursor }]) => (cursor === null ? [] : [[source, cursor]])),
      ),
      frequencies: restate ? {} : Object.fromEntries(stored.map((series) => [series.name, series.frequency])),
      wasLoaded: stored.length > 0,
      trusted: workspace.trusted,
      connectors: settings.connectors,
      signal,
    });

    const report = { ...emptyReport(name), sources: deliveries.length };
    // A restatement needs the good values of a withdrawn file too, so there the bad ones are left out one by one.
    const withdrawn = restate ? new Map<string, never>() : await store.feeds.withdrawn(name);
    // Everything is read before the ledger is locked, so that a slow source holds up no other feed.
    const sources: Source[] = [];
    for (const delivery of deliveries) {
      const { source, hash } = delivery;
      const batch = withdrawn.get(hash);
      if (batch !== undefined) report.warnings.push(`${source} was left out: it is batch ${batch}, which is withdrawn`);
      else if (states.get(source)?.hash === hash) report.unchanged++;
      else sources.push(await readSource(rules, delivery, report));
    }
    const held = await store.feeds.quarantine.list({ feed: name, status: 'held' });
    const unchanged = deliveries.filter(
      ({ source, hash }) => states.get(source)?.hash === hash && !withdrawn.has(hash),
    );
    sources.push(...(await readHeldBeginnings(unchanged, sources, held, stored)));
    signal.throwIfAborted();

    const isEdited =
      stored.some((each) => hasNewSettings(rules, each)) || held.some((each) => hasNewChecks(rules, each));
    const present = new Set(deliveries.map(({ source }) => source));
    if (sources.length > 0 || restate || isEdited)
      await this.write(rules, report, (context) => storeSources(context, { sources, present, restate }));

    const summaries = await store.series.summaries(clockToday(settings), name);
    report.warnings.push(...misspeltSettings(rules, new Set(summaries.map((series) => series.name))));
    return { ...report, stale: summaries.filter(({ stale }) => stale).map((series) => series.name) };
  }

  private async fetch({ feed }: FeedRules, upload: string | undefined, context: FeedContext): Promise<Delivery[]> {
    if (upload === undefined) return fetchFeed(feed, context);
    const bytes = feed.source === 'push' ? await this.store.feeds.upload(upload) : undefined;
    if (!bytes) throw new Refusal('the pushed file is gone. `leadline batches` shows whether it was loaded');
    return [await pushedDelivery(feed, context, bytes)];
  }
}
