export interface ClientOptions {
  /** Such as `http://127.0.0.1:4600`. */
  url: string;
  key: string;
}

/** The server's refusal, or a failure to reach it, which has no status. */
export class LeadlineError extends Error {
  /** `isRefusal` goes by name. The class itself would bring the domain's schemas into browsers. */
  override readonly name = 'Refusal';

  constructor(
    message: string,
    readonly status?: number,
    readonly retryAfterSeconds = 0,
  ) {
    super(message);
  }
}

export interface Call {
  query?: object;
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

const TOO_MANY_REQUESTS = 429;
const RATE_LIMIT_RETRIES = 2;

/** Ends early, and without an error, when the signal aborts. */
export function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener('abort', end);
  });
}

export class Transport {
  constructor(private readonly options: ClientOptions) {}

  get<Reply>(path: string[], query?: object): Promise<Reply> {
    return this.json('GET', path, { query });
  }

  post<Reply>(path: string[], body?: unknown): Promise<Reply> {
    return this.json('POST', path, { body });
  }

  /** Waits out the rate limit. That is safe for any method, since a limited request was not acted on. */
  async json<Reply>(method: string, path: string[], call?: Call): Promise<Reply> {
    for (let retries = 0; ; retries++) {
      try {
        return (await (await this.send(method, path, call)).json()) as Reply;
      } catch (error) {
        const isLimited = error instanceof LeadlineError && error.status === TOO_MANY_REQUESTS;
        if (!isLimited || retries === RATE_LIMIT_RETRIES) throw error;
        await sleep(error.retryAfterSeconds * 1000);
      }
    }
  }

  /** A reply other than 2xx is thrown, with the server's message. */
  async send(method: string, path: string[], { query = {}, body, headers, signal }: Call = {}): Promise<Response> {
    const url = new URL(`${this.options.url.replace(/\/$/, '')}/v1/${path.map(encodeURIComponent).join('/')}`);
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(name, String(value));
    const response = await fetch(url, {
      method,
      headers: { authorization: `Bearer ${this.options.key}`, 'content-type': 'application/json', ...headers },
      body: body instanceof Uint8Array ? (body as Uint8Array<ArrayBuffer>) : JSON.stringify(body),
      signal,
    }).catch((error: unknown) => {
      const { cause = error } = error as Error;
      throw new LeadlineError(`Cannot reach ${url.origin}: ${(cause as Error).message}`);
    });
    if (response.ok) return response;
    const { message } = (await response.json().catch(() => ({}))) as { message?: string | string[] };
    throw new LeadlineError(
      [message ?? `${url.origin} answered ${response.status}`].flat().join('\n'),
      response.status,
      Number(response.headers.get('retry-after')) || 0,
    );
  }
}
