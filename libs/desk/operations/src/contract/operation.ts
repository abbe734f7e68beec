import type { Role, Table } from '@leadline/domain';
import type { z } from 'zod';

/** One thing that a user can ask for. The API's route, its OpenAPI entry and the client's types all come from this. */
export interface Operation<Request = unknown, Reply = unknown> {
  summary: string;
  /**
   * The least key that may ask. `admin` is an operator that is not limited to some strategies. With the other two, the
   * handler must heed the caller's scope.
   */
  access: Role | 'admin';
  /** The query of a GET or an upload, and otherwise the JSON body. The path's `{parameters}` are strings beside it. */
  request?: z.ZodType<Request>;
  reply: z.ZodType<Reply>;
  /** Answers 201 in place of 200. */
  creates?: true;
  /** A reply of this shape means that the work is still going. It is sent with status 202. */
  pending?: z.ZodType;
  /** Lets `format=csv` ask for the reply as this table. */
  csv?(reply: Reply): Table;
  /** The API reuses the reply until a signal or another event is published, and for a second at most. */
  cached?: true;
  /** The body is a file, which the handler gets as `file`. */
  upload?: { contentType: string; description: string; limitBytes: number; tooLarge: string };
  /** The reply is a stream of bytes with this content type. */
  download?: string;
}

export function operation<Reply, Request = object>(definition: Operation<Request, Reply>): Operation<Request, Reply> {
  return definition;
}

/** An operation whose body is a file. */
export function uploadOperation<Reply, Request>(
  definition: Operation<Request, Reply> & Required<Pick<Operation, 'upload'>>,
): Operation<Request & { file: Uint8Array }, Reply> {
  return definition as Operation<Request & { file: Uint8Array }, Reply>;
}

/** `{ id: string }` for `GET /v1/runs/{id}`. */
type PathParameters<Route> = Route extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & PathParameters<Rest>
  : unknown;

export type RequestIn<Table, Route extends keyof Table> =
  Table[Route] extends Pick<Operation<infer Request>, 'request'> ? Request & PathParameters<Route> : never;

export type ReplyIn<Table, Route extends keyof Table> =
  Table[Route] extends Pick<Operation<unknown, infer Reply>, 'reply'> ? Reply : never;
