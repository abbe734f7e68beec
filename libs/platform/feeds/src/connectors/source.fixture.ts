import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { feedSchema } from '@leadline/domain';
import { expect, onTestFinished } from 'vitest';
import { checkContract } from '../contract';
import { fetchFeed } from '../fetch-feed';
import { spell } from '../reading.fixture';
import type { FeedContext } from './built-in';

export const CSV = 'date,A\n2020-01,1\n2020-02,2\n';
export const SERIES = 'A monthly: 2020-01-01=1 2020-02-01=2';

/** A loopback server for the length of the test. */
export async function serve(
  handle: (request: IncomingMessage, response: ServerResponse, url: URL, count: number) => unknown,
  whenFinished = onTestFinished,
) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) =>
    handle(request, response, new URL(request.url!, 'http://localhost'), requests.push(request)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  whenFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

/** A folder of files that were written long ago, for the length of the test. */
export function workspaceWith(files: Record<string, string>) {
  const workspace = mkdtempSync(join(tmpdir(), 'leadline-feeds-'));
  onTestFinished(() => rmSync(workspace, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(workspace, name)), { recursive: true });
    writeFileSync(join(workspace, name), text);
    utimesSync(join(workspace, name), 1e9, 1e9);
  }
  return workspace;
}

function contextWith(context: Partial<FeedContext>): FeedContext {
  return { name: 'feed', workspace: tmpdir(), env: {}, cursors: {}, trusted: true, ...context };
}

export function deliveries(feed: object, context: Partial<FeedContext> = {}) {
  return fetchFeed(feedSchema.parse(feed), contextWith(context));
}

export async function fetched(feed: object, context: Partial<FeedContext> = {}) {
  return spell(
    (await Promise.all((await deliveries(feed, context)).map((delivery) => delivery.read()))).flatMap(
      ({ series }) => series,
    ),
  );
}

export function contractOf(feed: object, context: Partial<FeedContext> = {}) {
  return checkContract(feedSchema.parse(feed), contextWith(context));
}

/** The feed's series, once it has passed the contract. */
export async function underContract(feed: object, context: Partial<FeedContext> = {}) {
  const { problems, readings } = await contractOf(feed, context);
  expect(problems).toEqual([]);
  return spell(readings.flatMap(({ series }) => series));
}
