import { setTimeout } from 'node:timers/promises';
import { LeadlineClient, OperationsClient } from '@leadline/client';
import { Refusal } from '@leadline/domain';
import type { Platform } from '@leadline/pipeline';
import { createLogger, readSettings, type Settings } from '@leadline/runtime';
import { noticeCopy, StoreLock, Workspace, type Holder } from '@leadline/workspace';
import { say } from './output';

/** What a command has open: a client, and the store behind it unless that is a server's. */
export interface Session {
  client: OperationsClient;
  /** Absent when the client goes through a server. */
  platform?: Platform;
  /** The lock on the local store, when this process holds it. */
  lock?: StoreLock;
  /** Adds a step to `close`. They run last to first. */
  onClose(step: () => Promise<void>): void;
  close(): Promise<void>;
}

export interface SessionOptions {
  workspace: string;
  server?: string;
  /** The default level, which LEADLINE_LOG_LEVEL overrides. */
  logLevel?: string;
}

const LOCK_POLL_MILLISECONDS = 200;

/** Goes through a server where one is named or holds the workspace, and otherwise opens the store. */
export async function openSession({
  workspace,
  server = process.env.LEADLINE_SERVER,
  logLevel = 'error',
}: SessionOptions): Promise<Session> {
  const steps: (() => Promise<void>)[] = [];
  const closing = {
    onClose: (step: () => Promise<void>) => void steps.push(step),
    async close() {
      for (const step of steps.splice(0).reverse()) await step();
    },
  };
  if (server) return { client: clientFor(server), ...closing };

  const settings = readSettings(workspace);
  const lock = settings.cluster ? undefined : localLock(settings);
  const holder = lock && (await acquire(lock));
  if (holder) return { client: new LeadlineClient(holder), ...closing };
  if (lock) steps.push(() => lock.release());
  try {
    const [{ Platform }, { accountCaller, perform }] = await Promise.all([
      import('@leadline/pipeline'),
      import('@leadline/operations'),
    ]);
    const platform = await Platform.open(settings, createLogger(settings.logLevel ?? logLevel));
    steps.push(() => platform.close());
    if (lock) await noticeCopy(lock.stateFolder, (original) => silenceCopy(platform, original));
    const { store, workspace: source, dispatcher, logger } = platform;
    const context = { store, workspace: source, dispatcher, settings, logger, caller: accountCaller() };
    return { client: new OperationsClient((call) => perform(call, context)), platform, lock, ...closing };
  } catch (error) {
    await closing.close();
    throw error;
  }
}

/** A copy is usually for an experiment, whose signals must not reach the original's subscribers. */
async function silenceCopy({ store }: Platform, original: string): Promise<void> {
  const count = await store.atomically(async () => {
    const disabled = await store.webhooks.disableAll();
    if (disabled > 0) await store.audit.record('leadline', 'webhook.disable', 'all', { copyOf: original });
    return disabled;
  });
  if (count > 0)
    say(
      `warning: this store is a copy of ${original}, so its webhooks are disabled. \`leadline webhooks enable ID\` starts one`,
    );
}

function clientFor(url: string): LeadlineClient {
  const key = process.env.LEADLINE_KEY;
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new Refusal(`${url} is not an http:// or https:// address`);
  if (!key) throw new Refusal('A server needs a key. Put one in LEADLINE_KEY');
  return new LeadlineClient({ url, key });
}

function localLock({ workspace }: Settings): StoreLock {
  new Workspace(workspace).assertExists();
  return new StoreLock(workspace);
}

/** Waits for another command to finish. If a server holds the lock, this gives its address and does not wait. */
async function acquire(lock: StoreLock): Promise<Holder['server']> {
  for (let attempt = 0; ; attempt++) {
    const holder = await lock.acquire();
    if (!holder || holder.server) return holder?.server;
    if (attempt === 5)
      say(`Waiting for process ${holder.pid ?? '?'} on ${holder.host ?? '?'}, which has this workspace open`);
    await setTimeout(LOCK_POLL_MILLISECONDS);
  }
}
