import 'reflect-metadata';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { OperationsClient } from '@leadline/client';
import {
  formatDay,
  parseDay,
  seededRandom,
  weekdayOf,
  type RunKind,
  type RunRequest,
  type RunResults,
  type Signal,
} from '@leadline/domain';
import { startModules } from '@leadline/host';
import { accountCaller, perform } from '@leadline/operations';
import { Platform } from '@leadline/pipeline';
import { createLogger, readSettings } from '@leadline/runtime';
import { TestWorkspace } from '@leadline/testing';

export type Closes = Record<string, number>;

/** The whole pipeline in this process, on a workspace of its own, with a clock that the test moves. */
export class Rehearsal {
  readonly client: OperationsClient;
  private readonly closers: (() => Promise<void>)[] = [];

  private constructor(
    readonly workspace: TestWorkspace,
    readonly platform: Platform,
  ) {
    this.client = new OperationsClient((call) => perform(call, { ...platform, caller: accountCaller() }));
  }

  static async open(files: Record<string, string>): Promise<Rehearsal> {
    const workspace = new TestWorkspace().write(files);
    const settings = readSettings(workspace.folder, { LEADLINE_THREADS: '1' });
    const desk = new Rehearsal(workspace, await Platform.open(settings, createLogger('silent')));
    await desk.start(
      (await import('@leadline/ingestion')).IngestionModule,
      (await import('@leadline/features')).FeaturesModule,
      (await import('@leadline/hmm-trainer')).HmmTrainerModule,
      (await import('@leadline/ann-trainer')).AnnTrainerModule,
      (await import('@leadline/publisher')).PublisherModule,
    );
    return desk;
  }

  /** Starts more modules, and gives the function that stops them. */
  async start(...modules: Parameters<typeof startModules>[1]): Promise<() => Promise<void>> {
    const running = await startModules(this.platform, modules);
    let closed: Promise<void> | undefined;
    const close = (): Promise<void> => (closed ??= running.close());
    this.closers.unshift(close);
    return close;
  }

  at(instant: string | number): this {
    this.platform.settings.clock = new Date(instant);
    return this;
  }

  /** Follows a run to its end. */
  async finish(request: RunRequest | string) {
    const id = typeof request === 'string' ? request : (await this.client.request('POST /v1/runs', request)).id;
    do {
      // Asking the store again and again would cost more than the run itself.
      const waiting = new AbortController();
      const options = { signal: waiting.signal };
      await Promise.race([once(this.platform.taskEvents, 'end', options), setTimeout(250, null, options)]);
      waiting.abort();
      await setTimeout(2);
    } while ((await this.platform.store.runs.find(id))?.status === 'running');
    return this.client.request('GET /v1/runs/{id}', { id });
  }

  async result<Kind extends RunKind>(request: RunRequest & { kind: Kind }): Promise<RunResults[Kind]> {
    const { result, error } = await this.finish(request);
    if (!result) throw new Error(`${JSON.stringify(request)}: ${error}`);
    return result as RunResults[Kind];
  }

  /** Writes the series' file, if any closes are given, and fetches its feed, which has the series' name in lower case. */
  async deliver(series: string, closes?: Closes, request = {}) {
    const feed = series.toLowerCase();
    const rows = Object.entries(closes ?? {}).sort();
    if (closes) this.workspace.write({ [`data/${feed}.csv`]: `date,${series}\n${rows.join('\n')}\n` });
    const [report] = (await this.result({ kind: 'ingest', feed, ...request })).feeds;
    if (report.error) throw new Error(report.error);
    return report;
  }

  run(strategy: string): Promise<{ signal: Signal; isNew: boolean }> {
    return this.result({ kind: 'live', strategy });
  }

  /** Oldest first. */
  async signals(strategy?: string): Promise<Signal[]> {
    return (await this.platform.store.signals.page({ strategy, limit: 10_000 })).signals.reverse();
  }

  async close(): Promise<void> {
    for (const close of this.closers) await close();
    await this.platform.close();
    await this.workspace.remove();
  }
}

export const feedOf = (series: string, settings = ''): Record<string, string> => ({
  [`feeds/${series.toLowerCase()}.yaml`]: `source: file\npath: data/${series.toLowerCase()}.csv\n${settings}`,
});

/** A random walk on weekdays, near 100, to two decimals. */
export function madeUpCloses(from: string, to: string, seed = 1): Closes {
  const random = seededRandom(seed);
  const closes: Closes = {};
  for (let day = parseDay(from), close = 100; day <= parseDay(to); day++)
    if (weekdayOf(day) <= 5) closes[formatDay(day)] = Number((close += random.normal()).toFixed(2));
  return closes;
}
