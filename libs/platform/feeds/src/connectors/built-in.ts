import { Refusal, type Frequency, type ReadSettings } from '@leadline/domain';
import type { Input } from '../formats/input';
import type { Download, Kit } from './connector';

export interface FeedContext {
  name: string;
  /** An absolute path. */
  workspace: string;
  env: Record<string, string | undefined>;
  /** By source: the cursor of its last stored delivery. */
  cursors: Record<string, string>;
  /** The frequencies of the stored series, for a file too short to show its own. */
  frequencies?: Record<string, Frequency>;
  /** The feed has stored series, so a file or folder that is not there has gone missing. */
  wasLoaded?: boolean;
  /** False for a feed sent through the API. */
  trusted: boolean;
  /** The folder of installed connectors, which even such a feed may name. */
  connectors?: string;
  signal?: AbortSignal;
}

/** Our own connectors can also leave a file on disk, and say how their content is written. */
export interface BuiltInDownload extends Omit<Download, 'content'> {
  content: Download['content'] | Input;
  /** Names a series that has no other name; the feed's name by default. */
  fileName?: string;
  read?: ReadSettings;
  /** Set where sibling files seem to be about different things, so that "Close" in each is not one series. */
  namedApart?: boolean;
  /** When a file was last saved, in milliseconds since 1970. */
  modifiedAt?: number;
  /** The only series to take from it. */
  only?: string[];
}

export interface BuiltInKit extends Kit {
  context: FeedContext;
  /** Replaces each `${NAME}` with its secret. */
  expand(template: string, encode?: (secret: string, position: number) => string): string;
  /** Blanks a text out of every error from now on. */
  hide(secret: string): void;
}

export type BuiltInConnector<Options> = (options: Options, kit: BuiltInKit) => Promise<BuiltInDownload[]>;

/** A fault of the source that outlasted the retries. Unlike other refusals, it may have passed by the next fetch. */
export class SourceFault extends Refusal {}

export const DEFAULT_TIMEOUT_SECONDS = 60;
export const DEFAULT_RETRIES = 4;
