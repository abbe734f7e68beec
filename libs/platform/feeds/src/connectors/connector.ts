// This file imports nothing, so that a desk can copy it beside its own connector for the types.

/** What a connector fetched. It does not parse: Leadline reads the content as it reads any file. */
export interface Download {
  /** Where it came from, without secrets: the same on every fetch, and different for each download. */
  source: string;
  /** A file in any supported format, or records such as `{ series, date, value }`. */
  content: Uint8Array | string | readonly object[];
  /** Comes back in `kit.cursors[source]` once this download is stored, so that old news need not be fetched. */
  cursor?: string;
}

export interface Reply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: Uint8Array;
  /** Throws unless the status is 2xx and the body is JSON. */
  json(): unknown;
}

export interface Kit {
  /** The value of an environment variable. It is blanked out of every error from then on. */
  secret(name: string): string;
  /** A GET with time-outs, backoff, `Retry-After` and a size limit. Faults that outlast the retries are thrown. */
  get(url: string, headers?: Record<string, string>): Promise<Reply>;
  cursors: Readonly<Partial<Record<string, string>>>;
  signal?: AbortSignal;
}

export interface Connector<Options = Record<string, unknown>> {
  /** An empty list says that there is nothing new. */
  fetch(options: Options, kit: Kit): Promise<Download[]>;
}
