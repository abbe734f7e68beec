import type { Call } from './operations-client';
import { sleep } from './sleep';

export interface ClientOptions {
  /** Such as `http://127.0.0.1:4600`. */
  url: string;
  key: string;
}

/** The server's refusal, or a failure to reach it, which has no status. */
export class LeadlineError extends Error {
  /** `isRefusal` goes by this name. Extending `Refusal` instead would bring the domain's schemas into browsers. */
  override readonly name = 'Refusal';

  constructor(
    message: string,
    readonly status?: number,
    readonly retryAfterSeconds = 0,
  ) {
    super(message);
  }
}

interface HttpRequest {
  query?: object;
  /** A file, or a value to send as JSON. */
  body?: unknown;
  signal?: AbortSignal;
}

const TOO_MANY_REQUESTS = 429;
const RATE_LIMIT_RETRIES = 2;

export class Transport {
  constructor(private readonly options: ClientOptions) {}

  /** Waits out the rate limit. That is safe for any method, since a limited request was not acted on. */
  async call({ route, parameters, fields, file, signal }: Call): Promise<unknown> {
    const [method, template] = route.split(' ');
    const path = template.replace(/{(\w+)}/g, (_, name: string) => encodeURIComponent(parameters[name]));
    const request = method === 'POST' && !file ? { body: fields, signal } : { query: fields, body: file, signal };
    for (let retries = 0; ; retries++) {
      try {
        const response = await this.send(method, path, request);
        return response.headers.get('content-type') === 'application/gzip' ? response.body : await response.json();
      } catch (error) {
        const isLimited = error instanceof LeadlineError && error.status === TOO_MANY_REQUESTS;
        if (!isLimited || retries === RATE_LIMIT_RETRIES) throw error;
        await sleep(error.retryAfterSeconds * 1000);
      }
    }
  }

  /** A reply other than 2xx is thrown, with the server's message. */
  async send(method: string, path: string, { query = {}, body, signal }: HttpRequest): Promise<Response> {
    const url = new URL(this.options.url.replace(/\/$/, '') + path);
    for (const [name, value] of Object.entries(query))
      for (const item of [value ?? []].flat()) url.searchParams.append(name, String(item));
    const isFile = body instanceof Uint8Array;
    const response = await fetch(url, {
      method,
      headers: {
        authorization: `Bearer ${this.options.key}`,
        'content-type': isFile ? 'application/octet-stream' : 'application/json',
      },
      body: isFile ? (body as Uint8Array<ArrayBuffer>) : JSON.stringify(body),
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
