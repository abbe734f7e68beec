import { errorMessage, Refusal, type Check, type QueueView } from '@leadline/domain';
import { redisInfo } from '@leadline/queue';
import { isOnThisMachine, type Settings } from '@leadline/runtime';
import type { ServerFacts } from '@leadline/store';
import type { Platform } from './platform';

const BUSY_SHARE = 0.8;

type Verdict = [status: Check['status'], detail: string];

export function check(name: string, ...[status, detail]: Verdict): Check {
  return { name, status, detail };
}

export function judgeDatabase(facts: ServerFacts, url: string): Check {
  const verdict = (...found: Verdict): Check => check('database', ...found);
  if (facts.isReplica) return verdict('failed', 'PostgreSQL is a read-only standby. Name its primary');
  if (!facts.isDurable)
    return verdict(
      isOnThisMachine(url) ? 'warning' : 'failed',
      'PostgreSQL could forget a signal that subscribers have seen. Turn fsync and synchronous_commit on',
    );
  const usage = `PostgreSQL ${facts.version}, ${facts.connections} of ${facts.maxConnections} connections in use`;
  return facts.connections > BUSY_SHARE * facts.maxConnections
    ? verdict('warning', `${usage}. Raise max_connections`)
    : verdict('ok', usage);
}

export function judgeRedis(info: Partial<Record<string, string>>): Check {
  const verdict = (...found: Verdict): Check => check('redis', ...found);
  const policy = info.maxmemory_policy;
  if (info.cluster_enabled === '1') return verdict('failed', 'Redis is in cluster mode. Use a single primary');
  if (info.role === 'slave') return verdict('failed', 'Redis is a read-only replica. Name its primary');
  if (policy === undefined)
    return verdict('warning', 'Redis hides its maxmemory-policy. Make sure that it is noeviction');
  if (policy !== 'noeviction')
    return verdict('failed', `Redis may evict jobs and locks: its maxmemory-policy is ${policy}. Set noeviction`);
  if (info.aof_enabled === '0')
    return verdict('warning', "Redis would forget its stream's consumer groups in a crash. Set appendonly yes");
  return verdict('ok', `Redis ${info.redis_version ?? ''}, noeviction`);
}

export function judgeQueue({ stage, waiting, active, workers }: QueueView): Check {
  if (stage === 'ann-trainer-cuda') return judgeGpu(workers, waiting);
  return workers.length === 0
    ? check(stage, 'failed', `No worker, ${waiting} waiting. Start one with \`leadline service ${stage}\``)
    : check(stage, 'ok', `Workers: ${workers.length}, active: ${active}, waiting: ${waiting}`);
}

/** A pool may be scaled to zero, so only work that waits makes its absence a fault. */
function judgeGpu(workers: QueueView['workers'], waiting: number): Check {
  const devices = workers.map(({ id, device }) => `${id} on ${device ?? ''}`).join(', ');
  if (workers.length > 0)
    return check('gpu', workers.every(({ device }) => device?.startsWith('GPU')) ? 'ok' : 'warning', devices);
  return waiting > 0
    ? check('gpu', 'failed', `No CUDA worker, ${waiting} waiting. Start an ann-trainer with LEADLINE_CUDA=gpu`)
    : check('gpu', 'ok', 'No CUDA worker, and no work for one');
}

export function judgeClock({ clock }: Settings): Check[] {
  if (clock === undefined) return [];
  return [
    check('clock', 'warning', `LEADLINE_CLOCK holds the time at ${clock.toISOString()}. Unset it for live signals`),
  ];
}

export function checkRedis(url: string): Promise<Check> {
  return redisInfo(url).then(judgeRedis, (error: unknown) => check('redis', 'failed', errorMessage(error).trim()));
}

/** Stops a service from starting on servers that could lose its work. */
export async function refuseUnsafeServers({
  settings,
  store,
  logger,
}: Pick<Platform, 'settings' | 'store' | 'logger'>): Promise<void> {
  const { cluster } = settings;
  if (!cluster) return;
  const checks = [
    judgeDatabase(await store.monitoring.server(), cluster.databaseUrl),
    await checkRedis(cluster.redisUrl),
  ];
  const faults = checks.filter(({ status }) => status === 'failed');
  if (faults.length > 0) throw new Refusal(faults.map(({ detail }) => detail).join('\n'));
  for (const { name, status, detail } of [...checks, ...judgeClock(settings)])
    if (status === 'warning') logger.warn({ check: name }, detail);
}
