import type {
  Admin,
  BacktestSummary,
  Explanation,
  FeedView,
  HealthDesk,
  KeyView,
  LedgerDesk,
  Page,
  PageQuery,
  RunQuery,
  RunRequest,
  RunView,
  SeriesSummary,
  SeriesView,
  Signal,
  SignalPage,
  SignalQuery,
  StoredBacktest,
  StreamEvent,
  Upkeep,
} from '@leadline/domain';
import type { Desk, StrategyBoard, StrategyView } from '@leadline/operations';
import { AdminClient } from './admin-client';
import { HealthClient } from './health-client';
import { LedgerClient } from './ledger-client';
import { streamEvents, type StreamOptions } from './stream';
import { sleep, Transport, type ClientOptions } from './transport';
import { UpkeepClient } from './upkeep-client';

/** Leadline's HTTP API, for Node and for browsers. A reply other than 2xx is thrown as a `LeadlineError`. */
export class LeadlineClient implements Desk {
  readonly health: HealthDesk;
  readonly admin: Admin;
  readonly ledger: LedgerDesk;
  readonly upkeep: Upkeep;
  private readonly http: Transport;

  constructor(options: ClientOptions) {
    this.http = new Transport(options);
    this.upkeep = new UpkeepClient(this.http);
    this.health = new HealthClient(this.http);
    this.admin = new AdminClient(this.http);
    this.ledger = new LedgerClient(this.http);
  }

  me(): Promise<KeyView> {
    return this.http.get(['me']);
  }

  signals(query?: SignalQuery): Promise<SignalPage> {
    return this.http.get(['signals'], query);
  }

  async latestSignals(strategy?: string): Promise<Signal[]> {
    return (await this.http.get<{ signals: Signal[] }>(['signals', 'latest'], { strategy })).signals;
  }

  signal(id: string): Promise<Signal> {
    return this.http.get(['signals', id]);
  }

  /** Waits until the server has worked it out, or the signal aborts. */
  async explanation(id: string, signal?: AbortSignal): Promise<Explanation> {
    for (;;) {
      const reply = await this.http.json<Explanation | { run: string }>('GET', ['signals', id, 'explanation'], {
        signal,
      });
      if (!('run' in reply)) return reply;
      await sleep(1000, signal);
    }
  }

  stream(options: StreamOptions = {}): AsyncGenerator<StreamEvent> {
    return streamEvents(this.http, options);
  }

  board(query?: PageQuery): Promise<StrategyBoard> {
    return this.http.get(['strategies'], query);
  }

  async strategies(): Promise<StrategyView[]> {
    return (await this.board()).strategies;
  }

  backtest(strategy: string): Promise<StoredBacktest> {
    return this.http.get(['strategies', strategy, 'backtest']);
  }

  backtests(query?: PageQuery & { strategy?: string }): Promise<Page<'backtests', BacktestSummary>> {
    return this.http.get(['backtests'], query);
  }

  async listSeries(): Promise<SeriesSummary[]> {
    return (await this.http.get<{ series: SeriesSummary[] }>(['series'])).series;
  }

  async series(name: string, asOf?: string): Promise<SeriesView> {
    const { next, ...view } = await this.http.get<SeriesView & { next: null }>(['series', name], { asOf });
    return view;
  }

  async feeds(): Promise<FeedView[]> {
    return (await this.http.get<{ feeds: FeedView[] }>(['feeds'])).feeds;
  }

  startRun(request: RunRequest): Promise<RunView> {
    return this.http.post(['runs'], request);
  }

  run(id: string): Promise<RunView> {
    return this.http.get(['runs', id]);
  }

  runPage(query?: RunQuery): Promise<Page<'runs', RunView>> {
    return this.http.get(['runs'], query);
  }

  async runs(): Promise<RunView[]> {
    return (await this.runPage()).runs;
  }

  cancelRun(id: string): Promise<RunView> {
    return this.http.post(['runs', id, 'cancel']);
  }

  retryRun(id: string): Promise<RunView> {
    return this.http.post(['runs', id, 'retry']);
  }
}
