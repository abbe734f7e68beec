import type { Frequency, SourceSeries } from '@leadline/domain';

export interface FeedContext {
  name: string;
  /** An absolute path. */
  workspace: string;
  env: Record<string, string | undefined>;
  /** By source: the cursor of its last stored delivery. */
  cursors: Record<string, string>;
  /** Of the series already stored, for a file too short to show its own. */
  frequencies?: Record<string, Frequency>;
  /** False for a feed sent through the API. */
  trusted: boolean;
  signal?: AbortSignal;
}

export interface Delivery {
  /** A workspace-relative path, or a URL without its secrets. */
  source: string;
  /** Of the content and the reading settings. */
  hash: string;
  read(): Promise<SourceSeries[]>;
  cursor?: string;
}
