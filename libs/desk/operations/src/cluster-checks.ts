import { errorMessage, type Check } from '@leadline/domain';
import { check, checkRedis, judgeClock, judgeDatabase, judgeQueue } from '@leadline/pipeline';
import type { Settings } from '@leadline/runtime';
import { pendingMigrations, Store } from '@leadline/store';
import type { Connections } from './context';

const MIGRATED = check('migrations', 'ok', 'All applied');

type Cluster = NonNullable<Settings['cluster']>;

function failedCheck(name: string): (error: unknown) => Check {
  return (error) => check(name, 'failed', errorMessage(error).trim());
}

function judgeMigrations(pending: { name: string }[]): Check {
  if (pending.length === 0) return MIGRATED;
  return check('migrations', 'failed', `${pending.length} to apply, from ${pending[0].name}. Run \`leadline migrate\``);
}

/** Lists only faults. */
export async function checkWebhookKeys(store: Store): Promise<Check[]> {
  const { unencrypted, unreadable } = await store.webhooks.keyFaults();
  const fault = (ids: string[], problem: string): Check[] =>
    ids.length > 0 ? [check('secrets', 'failed', `The webhooks ${ids.join(', ')} ${problem}`)] : [];
  return [
    ...fault(unencrypted, 'are stored in the clear. Give the API and the publisher a LEADLINE_SECRET_KEY'),
    ...fault(
      unreadable,
      'are encrypted with another key, and nothing is sent without it. Add it to LEADLINE_SECRET_KEY, or remove them and add them again',
    ),
  ];
}

async function checkStore({ databaseUrl }: Cluster): Promise<Check[]> {
  let migrations = MIGRATED;
  const store = await Store.cluster(
    databaseUrl,
    async (session) => {
      migrations = await pendingMigrations(session).then(judgeMigrations, failedCheck('migrations'));
    },
    { readOnly: true },
  );
  try {
    const queues = migrations === MIGRATED ? await store.monitoring.queues() : [];
    const secrets = migrations === MIGRATED ? await checkWebhookKeys(store) : [];
    return [
      judgeDatabase(await store.monitoring.server(), databaseUrl),
      migrations,
      ...secrets,
      ...queues.map(judgeQueue),
    ];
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
  return [database, MIGRATED, ...(await checkWebhookKeys(store)), ...served.map(judgeQueue), ...judgeClock(settings)];
}
