import { messageOf, type Check } from '@leadline/domain';
import { check, checkRedis, judgeClock, judgeDatabase, judgeQueue } from '@leadline/pipeline';
import type { Settings } from '@leadline/runtime';
import { pendingMigrations, Store } from '@leadline/store';
import type { Connections } from './context';

const MIGRATED = check('migrations', 'ok', 'All applied');

type Cluster = NonNullable<Settings['cluster']>;

function failedCheck(name: string): (error: unknown) => Check {
  return (error) => check(name, 'failed', messageOf(error).trim());
}

function judgeMigrations(pending: { name: string }[]): Check {
  if (pending.length === 0) return MIGRATED;
  return check('migrations', 'failed', `${pending.length} to apply, from ${pending[0].name}. Run \`leadline migrate\``);
}

async function checkStore({ databaseUrl }: Cluster): Promise<Check[]> {
  let migrations = MIGRATED;
  const store = await Store.cluster(databaseUrl, async (session) => {
    migrations = await pendingMigrations(session).then(judgeMigrations, failedCheck('migrations'));
  });
  try {
    const queues = migrations === MIGRATED ? await store.monitoring.queues() : [];
    return [judgeDatabase(await store.monitoring.server(), databaseUrl), migrations, ...queues.map(judgeQueue)];
  } finally {
    await store.close();
  }
}

/** Changes nothing, and goes on past a server that is down, so it works where no service would start. */
export async function checkCluster(cluster: Cluster, settings: Settings): Promise<Check[]> {
  const checks = await Promise.all([checkRedis(cluster.redisUrl), checkStore(cluster).catch(failedCheck('database'))]);
  return [...checks.flat(), ...judgeClock(settings)];
}

export async function checkInstallation({ settings, store }: Connections): Promise<Check[]> {
  if (settings.cluster) return checkCluster(settings.cluster, settings);
  // Locally, each command starts the workers that it needs, so a queue without one is no fault.
  const served = (await store.monitoring.queues()).filter(
    ({ stage, workers }) => workers.length > 0 || stage === 'ann-trainer-cuda',
  );
  const database = check('database', 'ok', 'The local store, which needs no Redis');
  return [database, MIGRATED, ...served.map(judgeQueue), ...judgeClock(settings)];
}
