import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { Refusal, type Feed } from '@leadline/domain';

// What a feed that was sent through the API may reach.

const VARIABLE_PREFIX = 'LEADLINE_FEED_';

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== '..' && !isAbsolute(route);
}

export function confineVariable(name: string): void {
  if (!name.startsWith(VARIABLE_PREFIX))
    throw new Refusal(
      `A feed sent through the API may only use variables that start with ${VARIABLE_PREFIX}, not ${name}`,
    );
}

export function outsideData(): Refusal {
  return new Refusal('A feed sent through the API may only read files inside data/');
}

export function confinePattern(pattern: string): void {
  if (!/^(?:\.\/)?data(?:\/|$)/.test(pattern) || /\.\.|\\/.test(pattern)) throw outsideData();
}

/** The installed folder stands for a workspace's `connectors/`, so that one feed file serves in both places. */
export function installedConnector(module: string, connectors: string | undefined): string {
  const path = connectors && resolve(connectors, module.replace(/^(?:\.\/)?connectors\//, ''));
  if (!path || !isInside(connectors, path))
    throw new Refusal(
      `A feed sent through the API may not load code, except from the folder in LEADLINE_CONNECTORS_DIR (${connectors ?? 'not set'})`,
    );
  if (!existsSync(path)) throw new Refusal(`${module}: there is no such file in ${connectors}`);
  return path;
}

/** Says beforehand what fetching would refuse. Without `connectors`, it cannot tell which are installed. */
export function checkConfined(feed: Feed, connectors: string | undefined): void {
  if ('path' in feed && feed.path !== undefined) confinePattern(feed.path);
  if (feed.source === 'custom' && connectors !== undefined) installedConnector(feed.module, connectors);
  const { url, headers, connection, apiKey } = feed as Record<string, unknown>;
  for (const [, name] of JSON.stringify([url, headers, connection, apiKey]).matchAll(/\$\{(\w+)\}/g))
    confineVariable(name);
}
