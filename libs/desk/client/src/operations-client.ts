import type {
  DeliveryQuery,
  Explanation,
  FeedView,
  KeyView,
  LedgerQuery,
  NewKey,
  NewWebhook,
  PageQuery,
  PruneRequest,
  QuarantineQuery,
  Rotation,
  RunKind,
  RunQuery,
  RunRequest,
  RunView,
  SeriesSummary,
  SeriesView,
  Signal,
  SignalPage,
  SignalQuery,
  StoredBacktest,
  WhatIf,
} from '@leadline/domain';
import type { Route, RouteReply, RouteRequest, StrategyBoard, StrategyView } from '@leadline/operations/contract';
import { sleep } from './sleep';

/** A request in the parts that HTTP carries it in. */
export interface Call {
  route: Route;
  /** The values of the path's `{parameters}`. */
  parameters: Record<string, string>;
  /** The query or the JSON body. */
  fields: object;
  file?: Uint8Array;
  signal?: AbortSignal;
}

/** The request may be left out where it has no required field. */
type Arguments<Request> = object extends Request
  ? [request?: Request, signal?: AbortSignal]
  : [request: Request, signal?: AbortSignal];

const POLL_MILLISECONDS = 1000;

/**
 * Asks for operations, whether `send` reaches a server or a store in this process. `request` can ask for any of them.
 * The other methods are short names for the common ones.
 */
export class OperationsClient {
  readonly admin = {
    createKey: (key: NewKey) => this.request('POST /v1/keys', key),
    keys: async () => (await this.request('GET /v1/keys')).keys,
    revokeKey: (id: string) => this.request('DELETE /v1/keys/{id}', { id }),
    pause: (name: string, reason: string) => this.request('POST /v1/strategies/{name}/pause', { name, reason }),
    resume: (name: string) => this.request('POST /v1/strategies/{name}/resume', { name }),
    retract: (id: string, reason: string): Promise<Signal> =>
      this.request('POST /v1/signals/{id}/retract', { id, reason }),
    addWebhook: (webhook: NewWebhook) => this.request('POST /v1/webhooks', webhook),
    webhooks: async () => (await this.request('GET /v1/webhooks')).webhooks,
    removeWebhook: (id: string) => this.request('DELETE /v1/webhooks/{id}', { id }),
    enableWebhook: (id: string) => this.request('POST /v1/webhooks/{id}/enable', { id }),
    rotateSecret: (id: string, rotation?: Rotation) =>
      this.request('POST /v1/webhooks/{id}/rotate', { id, ...rotation }),
    deliveries: (id: string, query?: DeliveryQuery) =>
      this.request('GET /v1/webhooks/{id}/deliveries', { id, ...query }),
    replayDeliveries: (id: string, event?: string) => this.request('POST /v1/webhooks/{id}/replay', { id, event }),
    auditLog: (query?: PageQuery) => this.request('GET /v1/audit-log', query),
  };

  readonly ledger = {
    batches: (query: LedgerQuery) => this.request('GET /v1/batches', query),
    quarantine: (query: QuarantineQuery) => this.request('GET /v1/quarantine', query),
    feedStatuses: async () => (await this.request('GET /v1/feeds/status')).feeds,
    revisions: async (name: string, asOf?: string) =>
      (await this.request('GET /v1/series/{name}/revisions', { name, asOf })).revisions,
  };

  readonly upkeep = {
    apply: (file: Uint8Array, dryRun?: boolean) => this.request('PUT /v1/workspace', { file, dryRun }),
    backup: () => this.request('GET /v1/backup'),
    prune: (request?: PruneRequest) => this.request('POST /v1/prune', request),
  };

  readonly health = {
    queues: () => this.request('GET /v1/queues'),
    checks: async () => (await this.request('GET /v1/checks')).checks,
  };

  constructor(private readonly send: (call: Call) => Promise<unknown>) {}

  /** The request holds the path's parameters beside the query or body: `request('GET /v1/series/{name}', { name, asOf })`. */
  request<Name extends Route>(route: Name, ...rest: Arguments<RouteRequest<Name>>): Promise<RouteReply<Name>>;
  request(route: Route, request: { file?: Uint8Array } = {}, signal?: AbortSignal): Promise<unknown> {
    const { file, ...values } = request;
    const entries = Object.entries<string>(values);
    const isInPath = ([name]: [string, unknown]): boolean => route.includes(`{${name}}`);
    const parameters = Object.fromEntries(entries.filter(isInPath));
    const fields = Object.fromEntries(entries.filter((entry) => !isInPath(entry)));
    return this.send({ route, parameters, fields, file, signal });
  }

  me(): Promise<KeyView> {
    return this.request('GET /v1/me');
  }

  signals(query?: SignalQuery): Promise<SignalPage> {
    return this.request('GET /v1/signals', query);
  }

  async latestSignals(strategy?: string): Promise<Signal[]> {
    return (await this.request('GET /v1/signals/latest', { strategy })).signals;
  }

  signal(id: string): Promise<Signal> {
    return this.request('GET /v1/signals/{id}', { id });
  }

  /** Waits until the server has worked it out, or `signal` aborts. */
  async explanation(id: string, signal?: AbortSignal): Promise<Explanation> {
    for (;;) {
      const reply = await this.request('GET /v1/signals/{id}/explanation', { id }, signal);
      if (!('run' in reply)) return reply;
      await sleep(POLL_MILLISECONDS, signal);
    }
  }

  /** Waits until the server has an answer, which takes long only when it must first fit the strategy's models. */
  async whatIf(
    name: string,
    { set = {}, asOf }: { set?: Record<string, number>; asOf?: string } = {},
    signal?: AbortSignal,
  ): Promise<WhatIf> {
    const suppositions = Object.entries(set).map(([series, value]) => `${series}=${value}`);
    let reply = await this.request('GET /v1/strategies/{name}/whatif', { name, asOf, set: suppositions }, signal);
    while ('run' in reply)
      reply = await this.request('GET /v1/strategies/{name}/whatif', { name, run: reply.run }, signal);
    return reply;
  }

  board(query?: PageQuery): Promise<StrategyBoard> {
    return this.request('GET /v1/strategies', query);
  }

  async strategies(): Promise<StrategyView[]> {
    return (await this.board()).strategies;
  }

  backtest(name: string): Promise<StoredBacktest> {
    return this.request('GET /v1/strategies/{name}/backtest', { name });
  }

  backtests(query?: RouteRequest<'GET /v1/backtests'>): Promise<RouteReply<'GET /v1/backtests'>> {
    return this.request('GET /v1/backtests', query);
  }

  async listSeries(): Promise<SeriesSummary[]> {
    return (await this.request('GET /v1/series')).series;
  }

  async series(name: string, asOf?: string): Promise<SeriesView> {
    const { next, ...view } = await this.request('GET /v1/series/{name}', { name, asOf });
    return view;
  }

  async feeds(): Promise<FeedView[]> {
    return (await this.request('GET /v1/feeds')).feeds;
  }

  startRun<Kind extends RunKind>(request: RunRequest & { kind: Kind }): Promise<RunView<Kind>>;
  startRun(request: RunRequest): Promise<RunView> {
    return this.request('POST /v1/runs', request);
  }

  run(id: string): Promise<RunView> {
    return this.request('GET /v1/runs/{id}', { id });
  }

  runPage(query?: RunQuery): Promise<RouteReply<'GET /v1/runs'>> {
    return this.request('GET /v1/runs', query);
  }

  async runs(): Promise<RunView[]> {
    return (await this.runPage()).runs;
  }

  cancelRun(id: string): Promise<RunView> {
    return this.request('POST /v1/runs/{id}/cancel', { id });
  }

  retryRun(id: string): Promise<RunView> {
    return this.request('POST /v1/runs/{id}/retry', { id });
  }
}
