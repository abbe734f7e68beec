import { hostname } from 'node:os';
import { inScope, type KeyView, type Scope } from '@leadline/domain';
import type { Platform } from '@leadline/pipeline';
import type { ReplyIn, RequestIn } from './contract/operation';
import { Forbidden } from './refusals';

/** Who is asking. */
export interface Caller {
  /** How the audit log names them. */
  actor: string;
  scope: Scope;
  /** Absent for a command that has opened the store itself, which may do everything. */
  key?: KeyView;
}

export type Connections = Pick<Platform, 'store' | 'workspace' | 'dispatcher' | 'settings' | 'logger'>;

/** All that a handler can reach. Each takes only the parts that it needs. */
export type Context = Connections & { caller: Caller };

/** One function for each operation of a table. Its request has been checked against the operation's schema. */
export type Handlers<Table> = {
  [Route in keyof Table]: (request: RequestIn<Table, Route>, context: Context) => Promise<ReplyIn<Table, Route>>;
};

export function keyCaller(key: KeyView): Caller {
  return { actor: key.label ? `key ${key.id} (${key.label})` : `key ${key.id}`, scope: key.strategies, key };
}

export function accountCaller(): Caller {
  return { actor: `${process.env.USER ?? process.env.USERNAME ?? 'leadline'}@${hostname()}`, scope: null };
}

/** Null stands for something that belongs to no strategy, which only a caller with no scope may touch. */
export function requireScope({ scope }: Caller, strategy: string | null): void {
  if (!inScope(scope, strategy)) throw new Forbidden(`This key is limited to ${scope?.join(', ') ?? ''}`);
}

/** The strategies that a list covers: the one that was asked for, or else all that the caller may see. */
export function narrowScope(caller: Caller, strategy: string | undefined): Scope {
  if (strategy === undefined) return caller.scope;
  requireScope(caller, strategy);
  return [strategy];
}

/** An entry of the audit log. Its details must hold no secret. */
type Entry = [action: string, target: string, details?: object];

/** Takes an action and adds it to the audit log, in one transaction. `describe` gives nothing if nothing was done. */
export function audited<Result>(
  { store, caller }: Pick<Context, 'store' | 'caller'>,
  act: () => Promise<Result>,
  describe: (result: Result) => Entry | undefined,
): Promise<Result> {
  return store.atomically(async () => {
    const result = await act();
    const entry = describe(result);
    if (entry) await store.audit.record(caller.actor, entry[0], entry[1], entry[2] ?? {});
    return result;
  });
}
