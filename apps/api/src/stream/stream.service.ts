import { Refusal, type Scope } from '@leadline/domain';
import { Logger } from '@leadline/runtime';
import { Store } from '@leadline/store';
import { HttpException, HttpStatus, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { Response } from 'express';
import { KeyringService } from '../keyring.service';
import { EventTail } from './event-tail';
import { Subscriber } from './subscriber';

const BEAT_MILLISECONDS = 15_000;
const STREAMS_PER_KEY = 2000;

/** This process's open streams. One query serves them all. */
@Injectable()
export class StreamService implements OnModuleInit, OnModuleDestroy {
  /** The subscribers, by the hash of their API key. */
  private readonly subscribers = new Map<string, Set<Subscriber>>();
  private tail!: EventTail;
  private stop?: () => Promise<void>;

  constructor(
    private readonly store: Store,
    private readonly logger: Logger,
    private readonly keyring: KeyringService,
  ) {}

  async onModuleInit(): Promise<void> {
    const { store, logger } = this;
    this.tail = new EventTail(store.events, await store.events.head());
    const beats = setInterval(() => this.each((subscriber) => subscriber.beat()), BEAT_MILLISECONDS).unref();
    const stopWatching = store.changes.watch(
      ['events', 'keys'],
      () => this.refresh(),
      (error) => logger.warn({ err: error }, 'could not read new events'),
    );
    this.stop = () => {
      clearInterval(beats);
      return stopWatching();
    };
  }

  async onModuleDestroy(): Promise<void> {
    await this.stop?.();
  }

  /** Streams the events after a position; by default, those from now on. */
  async open(response: Response, scope: Scope, after: number | undefined): Promise<void> {
    // Another replica may be ahead of this one's tail, so only the store can say where the events end.
    const head = await this.store.events.head();
    if (after !== undefined && after > head) throw new Refusal(`There is no event ${after}: the newest is ${head}`);
    if (response.destroyed) return;
    const hash = this.keyring.bearerHash(response.req);
    const group = this.subscribers.get(hash) ?? new Set();
    if (group.size >= STREAMS_PER_KEY)
      throw new HttpException(`This key has ${STREAMS_PER_KEY} streams open`, HttpStatus.TOO_MANY_REQUESTS);

    const position = after ?? head;
    response.writeHead(HttpStatus.OK, {
      'Content-Type': 'text/event-stream',
      'X-Accel-Buffering': 'no',
      'Leadline-Position': position,
    });
    // An id with no data gives a reader that has had no event yet a place to resume from.
    response.write(after === undefined ? `id: ${position}\n\n` : ':\n\n');
    const subscriber = new Subscriber(response, this.tail, scope, position);
    this.subscribers.set(hash, group.add(subscriber));
    response.on('close', () => {
      group.delete(subscriber);
      if (group.size === 0) this.subscribers.delete(hash);
    });
    subscriber.wake();
  }

  private async refresh(): Promise<void> {
    for (let isNew = true; isNew;) {
      isNew = await this.tail.advance();
      const valid = await this.keyring.valid();
      for (const [hash, group] of this.subscribers)
        if (!valid.has(hash)) group.forEach((subscriber) => subscriber.end());
      this.each((subscriber) => subscriber.wake());
    }
  }

  private each(act: (subscriber: Subscriber) => void): void {
    for (const group of this.subscribers.values()) group.forEach(act);
  }
}
