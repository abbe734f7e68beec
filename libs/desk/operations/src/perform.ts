import { isRefusal } from '@leadline/domain';
import { z } from 'zod';
import type { Context, Handlers } from './context';
import { OPERATIONS, type Route } from './contract';
import type { Operation } from './contract/operation';
import { backtestHandlers } from './handlers/backtests';
import { feedHandlers } from './handlers/feeds';
import { keyHandlers } from './handlers/keys';
import { researchHandlers } from './handlers/research';
import { runHandlers } from './handlers/runs';
import { seriesHandlers } from './handlers/series';
import { signalHandlers } from './handlers/signals';
import { strategyHandlers } from './handlers/strategies';
import { upkeepHandlers } from './handlers/upkeep';
import { webhookHandlers } from './handlers/webhooks';
import { hideUrls } from './hide-urls';
import { parseRequest } from './parse-request';

const HANDLERS: Handlers<typeof OPERATIONS> = {
  ...signalHandlers,
  ...strategyHandlers,
  ...backtestHandlers,
  ...researchHandlers,
  ...seriesHandlers,
  ...feedHandlers,
  ...runHandlers,
  ...keyHandlers,
  ...webhookHandlers,
  ...upkeepHandlers,
};

const NO_FIELDS = z.strictObject({});

/** A request in the parts that HTTP carries it in. */
export interface Call {
  route: Route;
  /** The values of the path's `{parameters}`. */
  parameters: Record<string, string>;
  /** The query or the JSON body. */
  fields: unknown;
  file?: Uint8Array;
}

/** Checks a request and carries it out. The API comes through here, and so does a command that has opened the store. */
export async function perform({ route, parameters, fields, file }: Call, context: Context): Promise<unknown> {
  const { request = NO_FIELDS } = OPERATIONS[route] as Operation<object>;
  const handle = HANDLERS[route] as (request: object, context: Context) => Promise<unknown>;
  const reply = handle({ ...parseRequest(request, fields), ...parameters, ...(file && { file }) }, context);
  if (context.caller.scope === null) return reply;
  return reply.then(hideUrls, (error: unknown) => {
    if (isRefusal(error)) error.message = hideUrls(error.message);
    throw error;
  });
}
