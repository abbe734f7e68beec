import type { Readable } from 'node:stream';
import { Refusal } from '@leadline/domain';
import type { Restoration } from '@leadline/store';
import { checkInstallation } from '../cluster-checks';
import { audited, type Context, type Handlers } from '../context';
import type { UPKEEP_OPERATIONS } from '../contract/upkeep';

const SHOWN_TASKS = 100;

export const upkeepHandlers: Handlers<typeof UPKEEP_OPERATIONS> = {
  'GET /v1/queues': async (_, { store: { monitoring } }) => ({
    queues: await monitoring.queues(),
    tasks: await monitoring.tasks(SHOWN_TASKS),
  }),

  'GET /v1/checks': async (_, context) => ({ checks: await checkInstallation(context) }),

  async 'PUT /v1/workspace'({ file, dryRun = false }, context) {
    if (context.caller.key && context.workspace.trusted)
      throw new Refusal('This server reads a workspace folder of its own, so it would not use an applied one');
    if (!context.settings.cluster)
      throw new Refusal(
        'Local mode reads the workspace folder itself. Name a cluster with --server, or with LEADLINE_DATABASE_URL and LEADLINE_REDIS_URL',
      );
    return (await import('../apply-workspace')).applyArchive(context, file, dryRun);
  },

  async 'GET /v1/backup'(_, context) {
    await context.store.audit.record(context.caller.actor, 'store.backup', 'store', {});
    return context.store.backups.create();
  },

  async 'POST /v1/prune'(request, context) {
    const { keepDays = context.settings.keepDays, dryRun } = request;
    if (dryRun) return context.store.prune(keepDays, true);
    return audited(
      context,
      () => context.store.prune(keepDays),
      (pruning) => ['store.prune', 'store', { keepDays, ...pruning }],
    );
  },
};

/** This has no route, since a backup goes into an empty store, which has no key to ask with. */
export function restoreBackup(
  context: Pick<Context, 'store' | 'caller'>,
  backup: Readable,
  takeOver?: boolean,
): Promise<Restoration> {
  return context.store.backups.restore(backup, { actor: context.caller.actor, takeOver });
}
