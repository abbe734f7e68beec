import { instantOf, parseDay, STRATEGY_STATES } from '@leadline/domain';
import { viewStrategies } from '@leadline/operations';
import type { Platform } from '@leadline/pipeline';
import { clockNow, clockToday } from '@leadline/runtime';
import { Gauge, Registry } from 'prom-client';

type Sample = [labels: Record<string, string>, value: number | boolean];
type Family = [name: string, help: string, samples: Sample[]];

const secondsBetween = (from: Date, to: Date): number => Math.max(0, (to.getTime() - from.getTime()) / 1000);

async function queueFamilies({ store }: Platform): Promise<Family[]> {
  const queues = await store.monitoring.queues();
  const tasks = queues.flatMap((queue) =>
    (['waiting', 'active'] as const).map((state): Sample => [{ stage: queue.stage, state }, queue[state]]),
  );
  return [
    ['queue_tasks', 'Open tasks', tasks],
    ['queue_wait_seconds', 'The longest wait', queues.map(({ stage, waitSeconds }) => [{ stage }, waitSeconds])],
    ['queue_workers', 'Live workers', queues.map(({ stage, workers }) => [{ stage }, workers.length])],
  ];
}

async function seriesFamilies({ store, settings }: Platform): Promise<Family[]> {
  const feeds = new Map<string, { released: string; stale: number }>();
  for (const { feed, lastRelease, stale } of await store.series.summaries(clockToday(settings))) {
    const seen = feeds.get(feed) ?? { released: lastRelease, stale: 0 };
    feeds.set(feed, { released: [seen.released, lastRelease].sort()[1], stale: seen.stale + Number(stale) });
  }
  const ages = [...feeds].map(([feed, { released }]): Sample => [
    { feed },
    secondsBetween(instantOf(parseDay(released)), clockNow(settings)),
  ]);
  return [
    ['feed_age_seconds', "Time since the feed's latest release", ages],
    ['feed_stale_series', 'Series that have gone stale', [...feeds].map(([feed, { stale }]) => [{ feed }, stale])],
  ];
}

async function fetchFamilies({ store, workspace }: Platform): Promise<Family[]> {
  const statuses = await store.feeds.statuses(await workspace.feedNames());
  const since = (field: 'lastSuccessAt' | 'nextFetchAt'): Sample[] =>
    statuses.flatMap(({ feed, [field]: time }): Sample[] =>
      time === null ? [] : [[{ feed }, secondsBetween(new Date(time), new Date())]],
    );
  return [
    ['feed_fetch_age_seconds', 'Time since the last fetch that succeeded', since('lastSuccessAt')],
    ['feed_overdue_seconds', 'Time by which a scheduled fetch is late', since('nextFetchAt')],
    ['feed_failing', 'One when the last fetch failed', statuses.map(({ feed, failed }) => [{ feed }, failed])],
    ['feed_quarantined', 'Vintages that wait for a verdict', statuses.map(({ feed, held }) => [{ feed }, held])],
  ];
}

async function strategyFamilies({ store, settings, workspace }: Platform): Promise<Family[]> {
  const views = await viewStrategies({ store, settings, workspace }, await workspace.strategies());
  const states = views.flatMap((view) =>
    STRATEGY_STATES.map((state): Sample => [{ strategy: view.name, state }, view.state === state]),
  );
  const ages = views.flatMap(({ name: strategy, signal }): Sample[] =>
    signal ? [[{ strategy }, secondsBetween(new Date(signal.publishedAt), new Date())]] : [],
  );
  const expiries = views.map(({ name: strategy, expired }): Sample => [{ strategy }, expired]);
  return [
    ['strategy_state', 'One for the state that the strategy is in', states],
    ['signal_age_seconds', 'Time since the latest signal was published', ages],
    ['signal_expired', 'One when the latest signal is no longer valid', expiries],
  ];
}

async function deliveryFamilies({ store }: Platform): Promise<Family[]> {
  const backlogs = await store.monitoring.deliveries();
  const undelivered = backlogs.flatMap(({ webhook, ...counts }) =>
    (['waiting', 'retrying', 'failed'] as const).map((state): Sample => [{ webhook, state }, counts[state]]),
  );
  const disabled = backlogs.map(({ webhook, disabled }): Sample => [{ webhook }, disabled]);
  return [
    ['deliveries', 'Events that a webhook has not received', undelivered],
    ['webhook_disabled', 'One when the webhook waits to be enabled', disabled],
  ];
}

/** The state of the whole installation. It is read afresh each time, so that every replica says the same and a removed name disappears. */
export async function deskMetrics(platform: Platform): Promise<Registry> {
  const registry = new Registry();
  const readers = [queueFamilies, seriesFamilies, fetchFamilies, strategyFamilies, deliveryFamilies];
  for (const [name, help, samples] of (await Promise.all(readers.map((read) => read(platform)))).flat()) {
    const labelNames = Object.keys(samples.at(0)?.[0] ?? {});
    const gauge = new Gauge({ name: `leadline_${name}`, help, labelNames, registers: [registry] });
    // Without labels, a gauge starts with a sample of its own.
    if (samples.length === 0) gauge.remove({});
    for (const [labels, value] of samples) gauge.set(labels, Number(value));
  }
  return registry;
}
