import { setTimeout } from 'node:timers/promises';
import type { OperationsClient } from '@leadline/client';
import {
  Refusal,
  type FeedReport,
  type RunKind,
  type RunRequest,
  type RunResults,
  type RunView,
} from '@leadline/domain';
import { say, showStatus } from './output';

type RequestOf<Kind extends RunKind> = RunRequest & { kind: Kind };

const POLL_MILLISECONDS = { first: 10, longest: 150 };
/** Without a terminal, progress is printed as a line this often. */
const LOG_MILLISECONDS = 10_000;
const MOST_WARNINGS = 20;
export const INTERRUPTED = 130;

/** Starts runs and follows them to their end. */
export class Runner {
  private readonly active = new Map<string, string>();
  private loggedAt = Date.now();
  private interrupted = false;

  private constructor(readonly client: OperationsClient) {}

  /** Ctrl-C cancels the runs that the work has started. */
  static async using<Result>(client: OperationsClient, work: (runner: Runner) => Promise<Result>): Promise<Result> {
    const runner = new Runner(client);
    const interrupt = (): void => void (runner.interrupted = true);
    process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
    try {
      return await work(runner);
    } finally {
      process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
      if (runner.interrupted) process.exitCode = INTERRUPTED;
    }
  }

  async finish<Kind extends RunKind>(request: RequestOf<Kind>): Promise<RunView<Kind>> {
    if (this.interrupted) throw new Refusal('interrupted');
    return this.follow(await this.client.startRun<Kind>(request));
  }

  /** Shows the progress of a run, or of the run with this id, until it ends. */
  async follow<Kind extends RunKind>(started: RunView<Kind> | string): Promise<RunView<Kind>> {
    let run: RunView = typeof started === 'string' ? await this.client.run(started) : started;
    for (
      let pause = POLL_MILLISECONDS.first;
      run.status === 'running';
      pause = Math.min(POLL_MILLISECONDS.longest, pause * 1.2)
    ) {
      this.showProgress(run);
      // However many runs it follows, a command stays below a server's rate limit.
      await setTimeout(Math.max(pause, this.active.size * POLL_MILLISECONDS.first));
      run = await this.poll(run.id);
    }
    this.active.delete(run.id);
    return run as RunView<Kind>;
  }

  /** Refuses with the run's cause unless it ends well. */
  async result<Kind extends RunKind>(request: RequestOf<Kind>): Promise<RunResults[Kind]> {
    return requireResult(await this.finish(request));
  }

  /** Loads every feed before a run. One that fails is reported, and the run goes on with what is stored. */
  async ingest(): Promise<FeedReport[]> {
    const { feeds } = await this.result({ kind: 'ingest' });
    reportFeedProblems(feeds);
    return feeds;
  }

  private poll(id: string): Promise<RunView> {
    return this.interrupted ? this.client.cancelRun(id) : this.client.run(id);
  }

  private showProgress({ id, strategy, stage, progress, note }: RunView): void {
    const line = `${strategy ?? 'feeds'}: ${stage} ${Math.round(progress * 100)}%${note ? `, ${note}` : ''}`;
    const isNewWait = note?.startsWith('waiting') && line !== this.active.get(id);
    this.active.set(id, line);
    if (process.stderr.isTTY) return showStatus([...this.active.values()].join(' | '));
    if (!isNewWait && Date.now() - this.loggedAt < LOG_MILLISECONDS) return;
    this.loggedAt = Date.now();
    say(line);
  }
}

export function requireResult<Kind extends RunKind>({ result, strategy, error }: RunView<Kind>): RunResults[Kind] {
  if (result === null) throw new Refusal([strategy, error].filter(Boolean).join(': '));
  return result;
}

export function reportFeedProblems(feeds: FeedReport[]): void {
  for (const { feed, error, warnings, quarantined } of feeds) {
    for (const warning of warnings) say(`warning: feed ${feed}: ${warning}`);
    for (const { id, series, vintage, reason } of quarantined.slice(0, MOST_WARNINGS))
      say(`warning: feed ${feed}: quarantined the ${vintage} vintage of ${series} as entry ${id} (${reason})`);
    if (quarantined.length > 0)
      say(
        `\`leadline quarantine\` lists ${quarantined.length > MOST_WARNINGS ? `all ${quarantined.length}` : 'what is held'}, to release or drop.`,
      );
    if (error === undefined) continue;
    say(`error: feed ${feed} was not loaded: ${error}`);
    process.exitCode = 1;
  }
}
