import {
  messageOf,
  Refusal,
  type Desk,
  type KeyView,
  type Role,
  type RunRequest,
  type RunView,
  type SeriesSummary,
  type SeriesView,
  type Signal,
  type SignalPage,
  type SignalQuery,
  type StrategyEntry,
} from '@leadline/domain';

export interface ClientOptions {
  /** Such as `http://127.0.0.1:4600`. */
  url: string;
  key: string;
}

type Query = Partial<Record<string, string | number>>;

/** Leadline's HTTP API. A reply other than 2xx is thrown, with the server's message. */
export class LeadlineClient implements Desk {
  constructor(private readonly options: ClientOptions) {}

  async strategies(): Promise<StrategyEntry[]> {
    return (await this.get<{ strategies: StrategyEntry[] }>(['strategies'])).strategies;
  }

  startRun(request: RunRequest): Promise<RunView> {
    return this.send('POST', ['runs'], {}, request);
  }

  run(id: string): Promise<RunView> {
    return this.get(['runs', id]);
  }

  async runs(): Promise<RunView[]> {
    return (await this.get<{ runs: RunView[] }>(['runs'])).runs;
  }

  cancelRun(id: string): Promise<RunView> {
    return this.send('POST', ['runs', id, 'cancel']);
  }

  async listSeries(): Promise<SeriesSummary[]> {
    return (await this.get<{ series: SeriesSummary[] }>(['series'])).series;
  }

  series(name: string, asOf?: string): Promise<SeriesView> {
    return this.get(['series', name], { asOf });
  }

  signals(query: SignalQuery = {}): Promise<SignalPage> {
    return this.get(['signals'], { ...query });
  }

  async latestSignals(strategy?: string): Promise<Signal[]> {
    return (await this.get<{ signals: Signal[] }>(['signals', 'latest'], { strategy })).signals;
  }

  signal(id: string): Promise<Signal> {
    return this.get(['signals', id]);
  }

  createKey(role: Role, label?: string): Promise<KeyView & { key: string }> {
    return this.send('POST', ['keys'], {}, { role, label });
  }

  async keys(): Promise<KeyView[]> {
    return (await this.get<{ keys: KeyView[] }>(['keys'])).keys;
  }

  revokeKey(id: string): Promise<KeyView> {
    return this.send('DELETE', ['keys', id]);
  }

  private get<Reply>(path: string[], query?: Query): Promise<Reply> {
    return this.send('GET', path, query);
  }

  private async send<Reply>(method: string, path: string[], query: Query = {}, body?: unknown): Promise<Reply> {
    const url = new URL(`${this.options.url.replace(/\/$/, '')}/v1/${path.map(encodeURIComponent).join('/')}`);
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(name, String(value));
    const headers = { authorization: `Bearer ${this.options.key}`, 'content-type': 'application/json' };
    const response = await fetch(url, { method, headers, body: JSON.stringify(body) }).catch((error: unknown) => {
      throw new Refusal(`Cannot reach ${url.origin}: ${messageOf((error as Error).cause ?? error)}`);
    });
    if (response.ok) return (await response.json()) as Reply;
    const { message } = (await response.json().catch(() => ({}))) as { message?: string | string[] };
    throw new Refusal([message ?? `${url.origin} answered ${response.status}`].flat().join('\n'));
  }
}
