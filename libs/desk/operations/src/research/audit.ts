import { CompiledStrategy } from '@leadline/strategy';
// An audit decides some of a backtest's dates again, with no cache and with all later data replaced by noise.
// A decision that comes out differently has seen the future.
import { differencesBetween, NotFound, REPEATABILITY, type Decision } from '@leadline/domain';
import type { Context } from '../context';
import type { Audit } from '../contract';
import { startRun } from '../runs/start-run';
import { findRun, viewRun } from '../runs/view-run';
import type { FinishedBacktest } from './find-backtest';

const DEFAULT_DATES = 5;

/** Takes the middle of equal stretches, so that each date has a past and a future. */
function sampleDates(decisions: Decision[], count: number): Set<string> {
  const middle = (stretch: number): number => Math.floor(((stretch + 0.5) * decisions.length) / count);
  return new Set(Array.from({ length: count }, (_, stretch) => decisions[middle(stretch)].asOf));
}

export async function startAudit(context: Context, backtest: FinishedBacktest, dates = DEFAULT_DATES): Promise<Audit> {
  for (const asOf of sampleDates(backtest.result.decisions, dates))
    await startRun(context, { kind: 'scrambled', backtest: backtest.id, asOf });
  return readAudit(context, backtest);
}

export async function readAudit(context: Context, { id, strategy, result }: FinishedBacktest): Promise<Audit> {
  const runs = await context.store.runHistory.auditRuns(strategy.name, id);
  if (runs.length === 0) throw new NotFound(`The backtest ${id} has not been audited`);
  const decisions = new Map(result.decisions.map((decision) => [decision.asOf, decision]));
  const tolerance = REPEATABILITY[new CompiledStrategy(strategy).engine];
  const checks: Audit['checks'] = [];
  for (const { id: run, asOf } of runs) {
    const { status, error, result: again } = await viewRun<'scrambled'>(context, await findRun(context, run));
    const differences = again ? differencesBetween(decisions.get(asOf) ?? null, again.decision, tolerance) : [];
    checks.push({ asOf, run, status, error, ok: again && differences.length === 0, differences });
  }
  const verdicts = new Set(checks.map(({ ok }) => ok));
  const isOpen = verdicts.has(null) && !verdicts.has(false);
  const ok = isOpen ? null : !verdicts.has(false);
  return { ok, strategy: strategy.name, backtest: id, simulated: result.simulated, checks };
}
