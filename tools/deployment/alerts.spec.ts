import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lacks, ROOT, TestWorkspace } from '@leadline/testing';
import { afterAll, describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { ALERTS, DASHBOARD, PROMTOOL } from './paths.fixture';

const CUDA = 'stage="ann-trainer-cuda"';

/** An alert, the minutes that it waits, series that fire it, and series that must not. A number holds throughout. */
const CASES = [
  ['Down', 5, {}, { 'queue_workers{stage="features"}': 0 }],
  ['ServerUnreachable', 2, { 'dependency_up{pod="a"}': 1, 'dependency_up{pod="b"}': 0 }, { 'dependency_up{}': 1 }],
  ['NoWorkers', 5, { 'queue_workers{stage="features"}': 0 }, { [`queue_workers{${CUDA}}`]: 0 }],
  [
    'NoGpu',
    15,
    { [`queue_workers{${CUDA}}`]: 0, [`queue_tasks{${CUDA},state="waiting"}`]: 2 },
    { [`queue_workers{${CUDA}}`]: 0, [`queue_tasks{${CUDA}}`]: 0, 'queue_tasks{stage="features"}': 9 },
  ],
  ['QueueSlow', 5, { 'queue_wait_seconds{}': 1801 }, { 'queue_wait_seconds{}': 1799 }],
  [
    'TaskErrors',
    1,
    { 'tasks_total{outcome="error"}': '0 1x9' },
    { 'tasks_total{outcome="error"}': 3, 'tasks_total{outcome="refused"}': '0+1x9' },
  ],
  [
    'StrategyFailing',
    5,
    { 'strategy_state{state="failed"}': 1, 'strategy_state{state="broken"}': 0 },
    { 'strategy_state{state="failed"}': 0, 'strategy_state{state="waiting"}': 1 },
  ],
  [
    'SignalExpired',
    15,
    { 'signal_expired{pod="a"}': 1, 'signal_expired{pod="b"}': 1, 'strategy_state{state="paused"}': 0 },
    { 'signal_expired{}': 1, 'strategy_state{state="paused"}': 1 },
  ],
  ['FeedFailing', 15, { 'feed_failing{}': 1 }, { 'feed_failing{}': '1x10 0x10' }],
  ['FeedOverdue', 5, { 'feed_overdue_seconds{}': 1801 }, { 'feed_overdue_seconds{}': 60 }],
  ['FeedStale', 60, { 'feed_stale_series{}': 2 }, { 'feed_stale_series{}': 0 }],
  ['DataQuarantined', 0, { 'feed_quarantined{}': 1 }, { 'feed_quarantined{}': 0 }],
  ['DeliveriesFailing', 15, { 'deliveries{state="retrying"}': 1 }, { 'deliveries{state="waiting"}': 5 }],
  ['DeliveriesAbandoned', 0, { 'deliveries{state="failed"}': 1 }, { 'deliveries{state="retrying"}': 1 }],
  ['DeliveriesAbandoned', 0, { 'deliveries{state="failed"}': 0, 'webhook_disabled{}': 1 }, { 'webhook_disabled{}': 0 }],
] as const;

function ruleTest(alert: string, series: object, minute: number, fires: boolean) {
  return {
    interval: '1m',
    input_series: Object.entries(series).map(([name, values]) => ({
      series: `leadline_${name.replace('{', '{job="leadline",')}`,
      values: typeof values === 'number' ? `${values}x90` : values,
    })),
    promql_expr_test: [
      {
        expr: `count(ALERTS{alertname="Leadline${alert}", alertstate="firing"})`,
        eval_time: `${minute}m`,
        exp_samples: fires ? [{ labels: '{}', value: 1 }] : [],
      },
    ],
  };
}

it('has a test and a runbook entry for each alert', () => {
  const names = parse(readFileSync(ALERTS, 'utf8')).groups[0].rules.map(({ alert }) => alert);
  const runbook = readFileSync(join(ROOT, 'docs/operations.md'), 'utf8');
  expect([...new Set(CASES.map(([alert]) => `Leadline${alert}`))]).toEqual(names);
  expect(names.filter((name) => !runbook.includes(`\`${name}\``))).toEqual([]);
});

describe.skipIf(lacks(PROMTOOL))('promtool', () => {
  const scratch = new TestWorkspace();
  afterAll(() => scratch.remove());

  function expectToPass(verb: 'check' | 'test', document: object) {
    scratch.write({ 'rules.yaml': stringify(document) });
    const { status, stdout, stderr } = spawnSync(PROMTOOL, [verb, 'rules', 'rules.yaml'], { cwd: scratch.folder });
    expect(status, `${stdout}${stderr}`).toBe(0);
  }

  it('fires each alert once, on time, and not on a near miss', () => {
    const tests = CASES.flatMap(([alert, minutes, bad, good]) => [
      ruleTest(alert, bad, minutes, true),
      ruleTest(alert, good, minutes, false),
      ...(minutes > 0 ? [ruleTest(alert, bad, minutes - 1, false)] : []),
    ]);
    expectToPass('test', { rule_files: [ALERTS], tests });
  });

  it("parses the dashboard's queries", () => {
    const rules = JSON.parse(readFileSync(DASHBOARD, 'utf8')).panels.flatMap(({ id, targets }) =>
      targets.map(({ refId, expr }) => ({
        record: `panel${id}${refId}`,
        expr: expr.replace('$__rate_interval', '5m'),
      })),
    );
    expectToPass('check', { groups: [{ name: 'dashboard', rules }] });
  });
});
