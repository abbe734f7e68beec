import type { StreamEvent } from '@leadline/domain';
import { createParser } from 'eventsource-parser';
import { sleep } from './sleep';
import { LeadlineError, type Transport } from './transport';

export interface StreamOptions {
  strategy?: string;
  /** The `sequence` of the last event that was handled; 0 replays everything. By default, it begins now. */
  after?: number;
  /** Ends the stream. */
  signal?: AbortSignal;
  /** Called on each connection, with the sequence that it goes on from. */
  onOpen?: (after: number) => void;
  /** Called on each lost or failed connection, before the next try. */
  onDrop?: (error: Error) => void;
}

/** The server sends a comment every 15 s, so a connection that misses three of them is dead. */
const SILENCE_MILLISECONDS = 45_000;
const RETRY_MILLISECONDS = { first: 250, longest: 15_000 };

function isPermanent(error: unknown): boolean {
  const status = error instanceof LeadlineError ? error.status : undefined;
  return status !== undefined && status < 500 && status !== 408 && status !== 429;
}

/** One connection's events. It first gives the sequence that it goes on from. */
async function* connect(
  transport: Transport,
  { strategy, after, signal }: StreamOptions,
): AsyncGenerator<StreamEvent | number> {
  const connection = new AbortController();
  const close = (): void => connection.abort();
  const unlessSilent = <Value>(waiting: Promise<Value>): Promise<Value> => {
    const timer = setTimeout(() => connection.abort(new Error('the server fell silent')), SILENCE_MILLISECONDS);
    return waiting.finally(() => clearTimeout(timer));
  };
  const events: StreamEvent[] = [];
  const parser = createParser({
    onEvent: ({ id, event, data }) =>
      events.push({ sequence: Number(id), type: event, data: JSON.parse(data) as unknown } as StreamEvent),
  });
  signal?.addEventListener('abort', close);
  try {
    const call = { query: { strategy, after }, signal: connection.signal };
    const { headers, body } = await unlessSilent(transport.send('GET', '/v1/stream', call));
    const position = headers.get('leadline-position');
    if (!body || position === null) throw new Error("the reply is not Leadline's stream");
    yield Number(position);
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    for (let part; !(part = await unlessSilent(reader.read())).done;) {
      parser.feed(part.value);
      yield* events.splice(0);
    }
    throw new Error('the server closed the stream');
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}

/** Reconnects with no gap or repeat. It throws only when trying again cannot help, as with a revoked key. */
export async function* streamEvents(transport: Transport, options: StreamOptions): AsyncGenerator<StreamEvent> {
  const isEnded = (): boolean => options.signal?.aborted ?? false;
  let { after } = options;
  let pause = RETRY_MILLISECONDS.first;
  while (!isEnded()) {
    try {
      for await (const event of connect(transport, { ...options, after })) {
        if (typeof event === 'number') {
          [after, pause] = [event, RETRY_MILLISECONDS.first];
          options.onOpen?.(after);
        } else {
          after = event.sequence;
          yield event;
        }
      }
    } catch (error) {
      if (isEnded()) return;
      if (isPermanent(error)) throw error;
      options.onDrop?.(error as Error);
      const asked = error instanceof LeadlineError ? error.retryAfterSeconds * 1000 : 0;
      await sleep(asked + pause * (0.5 + Math.random()), options.signal);
      pause = Math.min(RETRY_MILLISECONDS.longest, pause * 2);
    }
  }
}
