import { pipeline } from 'node:stream/promises';
import type { KeyView } from '@leadline/domain';
import {
  keyCaller,
  OPERATIONS,
  parseRequest,
  perform,
  type Connections,
  type Operation,
  type Route,
} from '@leadline/operations';
import { Dispatcher } from '@leadline/pipeline';
import { Logger, Settings } from '@leadline/runtime';
import { Store } from '@leadline/store';
import { WorkspaceSource } from '@leadline/workspace';
import { HttpStatus, Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import { formatSchema, sendCsv } from './csv';
import { successStatus, takesJsonBody } from './openapi';
import { rawBody } from './raw-body';
import { Recent } from './recent';

/** A backup holds a transaction open, so a reader that has stalled is dropped. */
const STALL_MILLISECONDS = 60_000;

const csvQuerySchema = formatSchema.loose();

/** Turns an HTTP request into an operation's, and its reply into HTTP's. */
@Injectable()
export class OperationsService {
  private readonly connections: Connections;
  /** The JSON of cached operations, by scope and address. */
  private readonly replies: Recent<Map<string, Promise<string>>>;

  constructor(store: Store, workspace: WorkspaceSource, dispatcher: Dispatcher, settings: Settings, logger: Logger) {
    this.connections = { store, workspace, dispatcher, settings, logger };
    this.replies = new Recent(store, 'events', () => Promise.resolve(new Map<string, Promise<string>>()));
  }

  async answer(route: Route, key: KeyView, request: Request, response: Response): Promise<void> {
    const operation: Operation = OPERATIONS[route];
    const { upload, download, cached, pending } = operation;
    const ask = (fields: unknown, file?: Uint8Array): Promise<unknown> =>
      perform(
        { route, parameters: request.params as Record<string, string>, fields, file },
        { ...this.connections, caller: keyCaller(key) },
      );
    const input: unknown = takesJsonBody(route, operation) ? (request.body ?? {}) : request.query;
    if (cached && !Object.hasOwn(input as object, 'format')) {
      const json = await this.reuse(JSON.stringify(key.strategies) + request.url, () => ask(input));
      response.setHeader('Content-Type', 'application/json; charset=utf-8').end(json);
      return;
    }

    const { format, ...query } = operation.csv ? parseRequest(csvQuerySchema, input) : { format: undefined };
    const file = upload && (await rawBody(request, upload.limitBytes, upload.tooLarge));
    const reply = await ask(operation.csv ? query : input, file);
    if (download) await this.sendBytes(response.type(download), reply as AsyncIterable<Uint8Array>);
    else if (pending?.safeParse(reply).success)
      response.status(HttpStatus.ACCEPTED).setHeader('Retry-After', 1).json(reply);
    else if (operation.csv && format === 'csv')
      sendCsv(response, operation.csv(reply), (reply as { next?: string | null }).next);
    else response.status(successStatus(operation)).json(reply);
  }

  private async reuse(cacheKey: string, ask: () => Promise<unknown>): Promise<string> {
    const replies = await this.replies.get();
    const json = replies.get(cacheKey) ?? ask().then((reply) => JSON.stringify(reply));
    replies.set(cacheKey, json);
    return json;
  }

  private async sendBytes(response: Response, bytes: AsyncIterable<Uint8Array>): Promise<void> {
    await pipeline(bytes, response.setTimeout(STALL_MILLISECONDS)).catch((error: unknown) =>
      this.connections.logger.warn({ err: error }, 'a download was not finished'),
    );
  }
}
