import { constants, existsSync, statSync } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { DEFAULT_LAG, feedSchema, Refusal, type ReadSettings, type SourceSeries } from '@leadline/domain';
import { fetchFeed, SECRET_PARAMETER, stemOf, type FeedContext, type Reading } from '@leadline/feeds';
import { Workspace } from '@leadline/workspace';
import type { Command } from 'commander';
import { Document, isMap, visit } from 'yaml';
import { print } from '../output';
import { describeLeftOut, describeSeries, summaryOf } from '../views/reading';
import { freshContext } from './context';
import { readSettingsOf, rethrowWithFlags } from './read-flags';
import { schemaComment, writeSchemas } from './schemas';

export type AddOptions = Record<string, unknown> & { as?: string; header?: string[] };

/** A feed's source keys, as tried and as written. */
interface Origin {
  tried: object;
  written: object;
  /** Secrets that were typed in, by the variable that replaces each. */
  secrets: Record<string, string>;
  copy?: { from: string; to: string };
}

const LISTED_SERIES = 200;

function wordsJoined(text: string, joint: string): string {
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
    const variable = wordsJoined(`${/^\d/.test(feed) ? 'feed' : ''} ${feed} ${label}`, '_').toUpperCase();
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
  const settingsOf = ({ frequency }: SourceSeries): object => ({ lag: `${DEFAULT_LAG[frequency]}d` });
  return Object.fromEntries(series.slice(0, LISTED_SERIES).map((one) => [one.name, settingsOf(one)]));
}

/** What this file proved is written down, since the next may be too short to prove it. */
function provenSettings(readings: Reading[]): ReadSettings {
  const tables = readings.flatMap((reading) => reading.tables);
  const orders = [...new Set(tables.map(({ dateOrder }) => dateOrder))];
  const commas = tables.every(({ decimal }) => decimal === 'comma');
  return { ...(orders.length === 1 && orders[0] && { dateOrder: orders[0] }), ...(commas && { decimal: 'comma' }) };
}

function yamlOf(keys: object, read: ReadSettings, series: Record<string, object>): string {
  const document = new Document({ ...keys, ...(Object.keys(read).length > 0 && { read }), series });
  visit(document, {
    Map(_, map, path) {
      map.flow = path.filter(isMap).length > 1;
    },
  });
  const advice =
    "# A lag is the time from a period's end to its release. These are defaults: too short a lag lets a backtest cheat.\n# To rename a series, write NEW_NAME: { from: its name here }.";
  return `${schemaComment('feed')}\n${document.toString({ lineWidth: 0 }).replace(/^series:/m, `${advice}\n$&`)}`;
}

async function readAll(origin: Origin, read: ReadSettings, context: FeedContext): Promise<Reading[]> {
  const env = { ...context.env, ...origin.secrets };
  const readings: Reading[] = [];
  for (const delivery of await fetchFeed(feedSchema.parse({ ...origin.tried, read }), { ...context, env })) {
    readings.push(await delivery.read());
  }
  return readings;
}

function defaultName(source: string): string {
  const path = source.replace(/^\w+:\/\/(?:[^/]*@)?|\?.*/g, '').replace(/\/?[^/]*\*.*/, '');
  return wordsJoined(stemOf(path), '-').toLowerCase();
}

export async function addFeed(source: string, options: AddOptions, command: Command): Promise<void> {
  const name = options.as ?? defaultName(source);
  if (!/^\w[\w-]{0,79}$/.test(name)) throw new Refusal('Name the feed with --as, in letters, digits and dashes');
  const context = freshContext(name, command);
  const { workspace } = context;
  const file = `feeds/${name}.yaml`;
  if ((await new Workspace(workspace).feedNames()).includes(name)) {
    throw new Refusal(`The workspace already has a feed ${name}. Choose another name with --as`);
  }
  const origin = /^\w+:\/\//.test(source)
    ? urlOrigin(source, options.header ?? [], name)
    : fileOrigin(source, workspace);
  const stated = readSettingsOf(options);
  const readings = await readAll(origin, stated, context).catch(rethrowWithFlags);
  if (readings.length === 0)
    throw new Refusal(`There is nothing to read at ${'url' in origin.tried ? 'that URL' : source}`);
  const series = readings.flatMap((reading) => reading.series);
  const yaml = yamlOf(origin.written, { ...provenSettings(readings), ...stated }, seriesKeys(series));

  const { copy, secrets } = origin;
  for (const path of [file, ...(copy ? [copy.to] : [])])
    await mkdir(dirname(join(workspace, path)), { recursive: true });
  if (copy) await copyFile(copy.from, join(workspace, copy.to), constants.COPYFILE_EXCL);
  await writeSchemas(workspace);
  await writeFile(join(workspace, file), yaml, { flag: 'wx' });
  const variables = Object.keys(secrets);
  print(command, { feed: name, file, variables, series: series.map(summaryOf) }, () =>
    [
      describeSeries(series),
      ...readings.flatMap(describeLeftOut),
      `\n${copy ? `Copied the file to ${copy.to}. ` : ''}Wrote ${file}:\n\n${yaml}`,
      ...variables.map((variable) => `Set ${variable} in the environment: its value was not written.`),
      `Check the lags, then run \`leadline ingest ${name}\`.`,
    ].join('\n'),
  );
}
