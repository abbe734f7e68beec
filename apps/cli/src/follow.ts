import { once } from 'node:events';
import { LeadlineClient, LeadlineError } from '@leadline/client';
import { describeNews, inScope, Refusal, type StreamEvent } from '@leadline/domain';
import type { Platform } from '@leadline/pipeline';
import { untilStopped } from '@leadline/runtime';
import type { Command } from 'commander';
import { globalOptions } from './options';
import { say, show } from './output';
import { withSession } from './with-session';

interface Following {
  strategy?: string;
  after?: number;
  signal: AbortSignal;
  emit(event: StreamEvent): void;
}

const UNAUTHORIZED = 401;
const STARTED = 'Following. Ctrl-C stops it.';

/** Prints each event as it comes; with `--json`, one to a line. */
export async function follow(command: Command, strategy?: string, after?: number): Promise<void> {
  const stopping = new AbortController();
  void untilStopped().then(() => stopping.abort());
  process.stdout.on('error', () => stopping.abort());
  const following: Following = {
    strategy,
    after,
    signal: stopping.signal,
    emit(event) {
      const { sequence, type, data } = event;
      following.after = sequence;
      if (globalOptions(command).json) process.stdout.write(`${JSON.stringify({ sequence, type, data })}\n`);
      else show(command, describeNews(event));
    },
  };
  while (!stopping.signal.aborted) {
    await withSession(command, async ({ client, platform, lock }) => {
      if (strategy !== undefined && !(await client.strategies()).some(({ name }) => name === strategy))
        throw new Refusal(`There is no strategy ${strategy} to follow`);
      if (client instanceof LeadlineClient) return followServer(client, following);
      if (platform && !lock) return followStore(platform, following);
      throw new Refusal(
        'There is no server to follow. Start `leadline serve` in this workspace, or name one with --server',
      );
    });
  }
}

/** Returns when a key that worked stops working, since a local server has a new one after each restart. */
async function followServer(client: LeadlineClient, following: Following): Promise<void> {
  const connection = { hasOpened: false, isOpen: false };
  const events = client.stream({
    ...following,
    onOpen(after) {
      following.after = after;
      connection.hasOpened = connection.isOpen = true;
      say(STARTED);
    },
    onDrop({ message }) {
      if (connection.isOpen) say(`Lost the stream (${message}). Reconnecting.`);
      connection.isOpen = false;
    },
  });
  try {
    for await (const event of events) following.emit(event);
  } catch (error) {
    if (!(connection.hasOpened && error instanceof LeadlineError && error.status === UNAUTHORIZED)) throw error;
  }
}

async function followStore({ store, logger }: Platform, following: Following): Promise<void> {
  const scope = following.strategy === undefined ? null : [following.strategy];
  let position = following.after ?? (await store.events.head());
  const catchUp = async (): Promise<void> => {
    for (let events; (events = await store.events.after(position)).length > 0;) {
      for (const event of events) if (inScope(scope, event.data.strategy)) following.emit(event);
      position = events[events.length - 1].sequence;
    }
  };
  const stop = store.changes.watch(['events'], catchUp, (error) =>
    logger.error({ err: error }, 'could not read new events'),
  );
  say(STARTED);
  if (!following.signal.aborted) await once(following.signal, 'abort');
  await stop();
}
