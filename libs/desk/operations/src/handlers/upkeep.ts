import type { Readable } from 'node:stream';
import { Refusal } from '@leadline/domain';
import type { Restoration } from '@leadline/store';
import { checkInstallation } from '../cluster-checks';
import { recordAction, type Context, type Handlers } from '../context';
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
    const application = await (await import('../apply-workspace')).applyArchive(context, file, dryRun);
    const { applied, version, changes } = application;
    if (applied) await recordAction(context, 'workspace.apply', `version ${version}`, { changedFiles: changes.length });
    return application;
  },

  async 'GET /v1/backup'(_, context) {
    await recordAction(context, 'store.backup', 'store');
    return context.store.backups.create();
  },

  async 'POST /v1/prune'(request, context) {
    const { keepDays = context.settings.keepDays, dryRun } = request;
    const pruning = await context.store.prune(keepDays, dryRun);
    if (!dryRun) await recordAction(context, 'store.prune', 'store', { keepDays, ...pruning });
    return pruning;
  },
};

/** This has no route, since a backup goes into an empty store, which has no key to ask with. */
export async function restoreBackup(
  context: Pick<Context, 'store' | 'caller'>,
  backup: Readable,
): Promise<Restoration> {
  const restoration = await context.store.backups.restore(backup);
  await recordAction(context, 'store.restore', 'store', restoration);
  return restoration;
}
