// Works out the YAML of a new feed from what its file or URL holds. Nothing is written.
import { existsSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { DEFAULT_LAG, feedSchema, Refusal, type ReadSettings, type SourceSeries } from '@leadline/domain';
import type { FeedContext } from './connectors/built-in';
import { SECRET_PARAMETER } from './connectors/secrets';
import { fetchFeed } from './fetch-feed';
import { stemOf, type Reading } from './read-series';

export interface FeedDraft {
  yaml: string;
  readings: Reading[];
  /** The environment variables that stand in the YAML for secrets that were typed in. */
  variables: string[];
  /** A file from outside the workspace, and the path in it that the YAML names. */
  copy?: { from: string; to: string };
}

/** A feed's source keys: those that it is first read with, and those that go into its file. */
interface Origin {
  tried: object;
  written: object;
  /** Secrets that were typed in, by the variable that replaces each. */
  secrets: Record<string, string>;
  copy?: { from: string; to: string };
}

const LISTED_SERIES = 200;

function joinWords(text: string, joint: string): string {
  return (
    text
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .match(/[a-z\d]+/gi) ?? []
  ).join(joint);
}

/** Secrets never go into the YAML, which is kept in git. */
function urlOrigin(typed: string, headerLines: string[], feed: string): Origin {
  const secrets: Record<string, string> = {};
  const hide = (label: string, value: string): string => {
    if (value.includes('${') || value === '') return value;
    const variable = joinWords(`${/^\d/.test(feed) ? 'feed' : ''} ${feed} ${label}`, '_').toUpperCase();
    secrets[variable] = value;
    return `\${${variable}}`;
  };
  const url = typed
    .replace(/(?<=\/\/)([^/?#]*)@/, (_, login: string) => `${hide('login', login)}@`)
    .replace(/(?<=[?&])([^=&?]+)=([^&#]*)/g, (pair, key: string, value: string) =>
      SECRET_PARAMETER.test(key) ? `${key}=${hide(key, new URLSearchParams(pair).get(key) ?? value)}` : pair,
    );
  const headers = headerLines.map((line): [string, string] => {
    const parts = /^([\w-]+):(.*)$/.exec(line);
    if (!parts) throw new Refusal("--header takes a name and a value, such as 'Accept: text/csv'");
    const [, name, value] = parts;
    return [name, SECRET_PARAMETER.test(name) || /^cookie$/i.test(name) ? hide(name, value.trim()) : value.trim()];
  });
  const keys = { source: 'http', url, ...(headers.length > 0 && { headers: Object.fromEntries(headers) }) };
  return { tried: keys, written: keys, secrets };
}

/** A file from elsewhere is copied in, so that the workspace holds all that it needs. */
function fileOrigin(typed: string, workspace: string): Origin {
  const path = existsSync(typed) && !existsSync(resolve(workspace, typed)) ? resolve(typed) : resolve(workspace, typed);
  const route = relative(workspace, path).replaceAll(sep, '/');
  const isInside = !route.startsWith('../') && !isAbsolute(route);
  const tried = { source: 'file', path: isInside ? route || '.' : path };
  if (isInside || !statSync(path, { throwIfNoEntry: false })?.isFile()) return { tried, written: tried, secrets: {} };
  const to = `data/${basename(path)}`;
  if (existsSync(join(workspace, to)))
    throw new Refusal(`The workspace already has ${to}. Add that file, or rename this one`);
  return { tried, written: { source: 'file', path: to }, secrets: {}, copy: { from: path, to } };
}

function seriesKeys(series: SourceSeries[]): Record<string, object> {
  const defaults = ({ frequency }: SourceSeries): object => ({ lag: `${DEFAULT_LAG[frequency]}d` });
  return Object.fromEntries(series.slice(0, LISTED_SERIES).map((one) => [one.name, defaults(one)]));
}

/** Settings that this file made plain are written down, since a later file may be too short to show them. */
function provenSettings(readings: Reading[]): ReadSettings {
  const tables = readings.flatMap((reading) => reading.tables);
  const orders = [...new Set(tables.map(({ dateOrder }) => dateOrder))];
  const commas = tables.every(({ decimal }) => decimal === 'comma');
  return { ...(orders.length === 1 && orders[0] && { dateOrder: orders[0] }), ...(commas && { decimal: 'comma' }) };
}

async function readAll(origin: Origin, read: ReadSettings, context: FeedContext): Promise<Reading[]> {
  const env = { ...context.env, ...origin.secrets };
  const readings: Reading[] = [];
  for (const delivery of await fetchFeed(feedSchema.parse({ ...origin.tried, read }), { ...context, env })) {
    readings.push(await delivery.read());
  }
  return readings;
}

export function suggestFeedName(source: string): string {
  const path = source.replace(/^\w+:\/\/(?:[^/]*@)?|\?.*/g, '').replace(/\/?[^/]*\*.*/, '');
  return joinWords(stemOf(path), '-').toLowerCase();
}

/** The source is a file, glob, folder or URL. Headers are lines such as `Accept: text/csv`. */
export async function draftFeed(
  source: string,
  { headers, read }: { headers: string[]; read: ReadSettings },
  context: FeedContext,
): Promise<FeedDraft> {
  const isUrl = /^\w+:\/\//.test(source);
  const origin = isUrl ? urlOrigin(source, headers, context.name) : fileOrigin(source, context.workspace);
  const readings = await readAll(origin, read, context);
  if (readings.length === 0) throw new Refusal(`There is nothing to read at ${isUrl ? 'that URL' : source}`);
  const series = seriesKeys(readings.flatMap((reading) => reading.series));
  // Loaded late, so that commands which only read a file start without the YAML library.
  const { writeYaml } = await import('./feed-yaml');
  const yaml = writeYaml(origin.written, { ...provenSettings(readings), ...read }, series);
  return { yaml, readings, variables: Object.keys(origin.secrets), copy: origin.copy };
}
