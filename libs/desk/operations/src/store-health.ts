import { messageOf, type Check, type HealthDesk, type QueueBoard } from '@leadline/domain';
import { check, checkRedis, judgeClock, judgeDatabase, judgeQueue, type Platform } from '@leadline/pipeline';
import type { Settings } from '@leadline/runtime';
import { pendingMigrations, Store } from '@leadline/store';

const SHOWN_TASKS = 100;
const MIGRATED = check('migrations', 'ok', 'All applied');

type Cluster = NonNullable<Settings['cluster']>;

function failureOf(name: string): (error: unknown) => Check {
  return (error) => check(name, 'failed', messageOf(error).trim());
}

function judgeMigrations(pending: { name: string }[]): Check {
  if (pending.length === 0) return MIGRATED;
  return check('migrations', 'failed', `${pending.length} to apply, from ${pending[0].name}. Run \`leadline migrate\``);
}

async function checkStore({ databaseUrl }: Cluster): Promise<Check[]> {
  let migrations = MIGRATED;
  const store = await Store.cluster(databaseUrl, async (session) => {
    migrations = await pendingMigrations(session).then(judgeMigrations, failureOf('migrations'));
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
  const checks = await Promise.all([checkRedis(cluster.redisUrl), checkStore(cluster).catch(failureOf('database'))]);
  return [...checks.flat(), ...judgeClock(settings)];
}

export class StoreHealth implements HealthDesk {
  constructor(private readonly platform: Platform) {}

  async queues(): Promise<QueueBoard> {
    const { monitoring } = this.platform.store;
    return { queues: await monitoring.queues(), tasks: await monitoring.tasks(SHOWN_TASKS) };
  }

  async checks(): Promise<Check[]> {
    const { settings, store } = this.platform;
    if (settings.cluster) return checkCluster(settings.cluster, settings);
    // Locally, each command starts the workers that it needs.
    const served = (await store.monitoring.queues()).filter(
      ({ stage, workers }) => workers.length > 0 || stage === 'ann-trainer-cuda',
    );
    const database = check('database', 'ok', 'The local store, which needs no Redis');
    return [database, MIGRATED, ...served.map(judgeQueue), ...judgeClock(settings)];
  }
}
