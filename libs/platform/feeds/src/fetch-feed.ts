import { createHash } from 'node:crypto';
import { Refusal, type Feed } from '@leadline/domain';
import { namesQuoteField } from './cells/vocabulary';
import type { FeedContext, BuiltInDownload, BuiltInKit } from './connectors/built-in';
import { Secrets } from './connectors/secrets';
import { bytesInput, type Input } from './formats/input';
import { readInThread } from './read-in-thread';
import { within, type Reading } from './read-series';

export interface Delivery {
  /** A workspace-relative path, or a URL without its secrets. */
  source: string;
  /** A hash of the content and the reading settings. */
  hash: string;
  /** To store with the batch, and give back in `FeedContext.cursors`. */
  cursor?: string;
  /** When a file was last saved, in milliseconds since 1970. */
  modifiedAt?: number;
  read(): Promise<Reading>;
}

async function download(feed: Feed, kit: BuiltInKit): Promise<BuiltInDownload[]> {
  switch (feed.source) {
    case 'file':
      return (await import('./connectors/file')).fetchFiles(feed, kit);
    case 'http':
      return (await import('./connectors/http')).fetchHttp(feed, kit);
    case 'postgres':
      return (await import('./connectors/postgres')).fetchPostgres(feed, kit);
    case 'fred':
      return (await import('./connectors/fred')).fetchFred(feed, kit);
    case 'sdmx':
      return (await import('./connectors/sdmx')).fetchSdmx(feed, kit);
    case 'custom':
      return (await import('./connectors/custom')).fetchCustom(feed, kit);
    case 'push':
      return [];
  }
}

/** Maps each series' name at the source to its name in the feed. */
function seriesRenames(feed: Feed): Map<string, string> {
  const renames = new Map<string, string>();
  for (const [name, { from }] of Object.entries(feed.series)) {
    if (from === undefined) continue;
    if (renames.has(from)) throw new Refusal(`Two series are both \`from: ${from}\``);
    renames.set(from, name);
  }
  return renames;
}

/** Changes whenever the same bytes would be read differently. */
function hashSettings(feed: Feed): string {
  const sorted = (entries: [string, unknown][]): unknown => entries.sort(([a], [b]) => (a < b ? -1 : 1));
  const settings = [sorted(Object.entries(feed.read ?? {})), sorted([...seriesRenames(feed)])];
  return createHash('sha256').update(JSON.stringify(settings)).digest('hex').slice(0, 12);
}

function kitFor(feed: Feed, context: FeedContext, secrets: Secrets): BuiltInKit {
  // A cursor from other settings is dropped, so that the content is fetched and read again.
  const prefix = `${hashSettings(feed)} `;
  const cursors = Object.entries(context.cursors).filter(([, cursor]) => cursor.startsWith(prefix));
  const timeoutSeconds = 'timeoutSeconds' in feed ? feed.timeoutSeconds : undefined;
  const retries = 'retries' in feed ? feed.retries : undefined;
  return {
    context,
    signal: context.signal,
    cursors: Object.fromEntries(cursors.map(([source, cursor]) => [source, cursor.slice(prefix.length)])),
    secret: (name) => secrets.read(name),
    hide: (secret) => secrets.hide(secret),
    expand: (template, encode = (secret) => secret) =>
      template.replace(/\$\{(\w+)\}/g, (_, name: string, position: number) => encode(secrets.read(name), position)),
    async get(url, headers = {}) {
      const { get } = await import('./connectors/request');
      return get({ url, headers, timeoutSeconds, retries }, context);
    },
  };
}

function toInput(content: BuiltInDownload['content']): Input {
  if (content instanceof Uint8Array) return bytesInput(content);
  if (typeof content === 'string') return bytesInput(Buffer.from(content));
  return 'chunks' in content ? content : bytesInput(Buffer.from(JSON.stringify(content)));
}

async function readDownload(feed: Feed, context: FeedContext, item: BuiltInDownload, input: Input): Promise<Reading> {
  const renames = seriesRenames(feed);
  const stored = context.frequencies ?? {};
  const atSource = [...renames]
    .filter(([, name]) => Object.hasOwn(stored, name))
    .map(([from, name]) => [from, stored[name]] as const);
  const options = { ...(item.read ?? feed.read), frequencies: { ...stored, ...Object.fromEntries(atSource) } };
  const reading = await readInThread(input, item.fileName ?? context.name, options, context.signal);
  const vague = reading.series.find(({ name }) => namesQuoteField(name));
  if (vague && item.namedApart && options.name === undefined) {
    throw new Refusal(
      `"${vague.name}" does not say what it is the ${vague.name.toLowerCase()} of, and the feed has other files. ` +
        "Set `name: '{file} {series}'` to keep them apart, or `name: '{series}'` if they are one series",
    );
  }
  const renamed = reading.series.map((series) => ({ ...series, name: renames.get(series.name) ?? series.name }));
  if (new Set(renamed.map(({ name }) => name)).size < renamed.length)
    throw new Refusal('`from` gives two series one name');
  return { ...reading, series: renamed.filter(({ name }) => item.only?.includes(name) ?? true) };
}

async function deliver(feed: Feed, context: FeedContext, secrets: Secrets, item: BuiltInDownload): Promise<Delivery> {
  const source = secrets.redact(item.source);
  const settingsHash = hashSettings(feed);
  const hash = createHash('sha256').update(JSON.stringify([settingsHash, item.fileName, item.only]));
  const input = await within(source, async () => {
    const opened = toInput(item.content);
    for await (const chunk of opened.chunks()) hash.update(chunk);
    return opened;
  });
  if (item.cursor !== undefined && secrets.redact(item.cursor) !== item.cursor) {
    throw new Refusal(`${source}: its cursor holds a secret, which would be stored`);
  }
  return {
    source,
    hash: hash.digest('hex'),
    cursor: item.cursor === undefined ? undefined : `${settingsHash} ${item.cursor}`,
    modifiedAt: item.modifiedAt,
    read: () => secrets.guard(() => within(source, () => readDownload(feed, context, item, input))),
  };
}

/** What the feed's source has now, sorted by source. Nothing is parsed until a delivery is read. */
export function fetchFeed(feed: Feed, context: FeedContext): Promise<Delivery[]> {
  const secrets = new Secrets(context);
  return secrets.guard(async () => {
    const deliveries: Delivery[] = [];
    for (const item of await download(feed, kitFor(feed, context, secrets))) {
      context.signal?.throwIfAborted();
      deliveries.push(await deliver(feed, context, secrets, item));
    }
    return deliveries.sort((a, b) => Number(a.source > b.source) - Number(a.source < b.source));
  });
}

/** Bytes sent to a push feed, read with its settings and names like any other delivery. */
export function pushedDelivery(
  feed: Feed,
  context: FeedContext,
  bytes: Uint8Array,
  source = 'push',
): Promise<Delivery> {
  return deliver(feed, context, new Secrets(context), { source, content: bytes });
}
