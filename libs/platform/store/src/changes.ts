import { EventEmitter } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { repeat } from '@leadline/runtime';
import type { Client } from 'pg';
import type { Database } from './database';
import { afterCommit } from './shared-transaction';

export type Topic = 'events' | 'keys' | 'deliveries';

const CHANNEL = 'leadline';
/** An announcement can be lost with its connection, so nothing trusts their absence for longer than this. */
export const RECHECK_MILLISECONDS = 1000;

/** Tells this process at once, and a cluster's others by NOTIFY, that something was committed. */
export class Changes {
  private readonly emitter = new EventEmitter().setMaxListeners(0);
  private listener?: Client;
  private stopListening?: () => Promise<void>;

  /** Without `newClient`, there is no other process. */
  constructor(
    private readonly database: Database,
    private readonly newClient?: () => Client,
  ) {}

  announce(topic: Topic): Promise<void> {
    return afterCommit(async () => {
      this.emitter.emit(topic);
      if (this.newClient)
        await this.database.$executeRaw`select pg_notify(${CHANNEL}, ${topic})`.catch(() => undefined);
    });
  }

  on(topic: Topic, react: () => void): () => void {
    if (this.newClient) this.stopListening ??= repeat(RECHECK_MILLISECONDS, this.listen.bind(this), () => undefined);
    this.emitter.on(topic, react);
    return () => this.emitter.off(topic, react);
  }

  /** Does the work now, after each announcement and each second, never twice at once. The returned function stops it. */
  watch(topics: Topic[], work: () => Promise<unknown>, onError: (error: unknown) => void): () => Promise<void> {
    let alarm = new AbortController();
    const stopping = new AbortController();
    const subscriptions = topics.map((topic) => this.on(topic, () => alarm.abort()));
    const rounds = (async () => {
      while (!stopping.signal.aborted) {
        alarm = new AbortController();
        await work().catch(onError);
        await setTimeout(RECHECK_MILLISECONDS, undefined, { signal: alarm.signal }).catch(() => undefined);
      }
    })();
    return () => {
      for (const unsubscribe of subscriptions) unsubscribe();
      stopping.abort();
      alarm.abort();
      return rounds;
    };
  }

  async close(): Promise<void> {
    await this.stopListening?.();
    await this.listener?.end();
  }

  private async listen(): Promise<void> {
    const client = this.listener ? undefined : this.newClient?.();
    if (!client) return;
    const drop = (): void => {
      if (this.listener === client) this.listener = undefined;
      void client.end();
    };
    client.on('error', drop).on('notification', ({ payload }) => this.emitter.emit(payload ?? ''));
    this.listener = client;
    await client
      .connect()
      .then(() => client.query(`listen ${CHANNEL}`))
      .catch(drop);
  }
}
