import { formatDay, parseDay, summariseSignal, Waiting } from '@leadline/domain';
import {
  Cache,
  findCorrections,
  findUpstreamHold,
  loadOwnRows,
  requirePlan,
  RunInputs,
  signalPin,
  ThreadPool,
  withVerdictTerms,
  type JobResult,
  type Processor,
  type Task,
} from '@leadline/pipeline';
import { clockNow, Settings } from '@leadline/runtime';
import { Store, type Run } from '@leadline/store';
import {
  compileStrategy,
  countVariants,
  dateOnOrBefore,
  hashDefinition,
  isUnfit,
  judgeInputs,
  lastPassedDay,
  localTime,
  NUMERICS_VERSION,
  toRefusal,
  upstreamSetup,
  type Unfit,
  type WalkForward,
} from '@leadline/strategy';
import { WorkspaceSource } from '@leadline/workspace';
import { Injectable } from '@nestjs/common';
import { composeSignals, repeatsCall, type Candidate } from './compose-signals';

@Injectable()
export class PublishProcessor implements Processor<'publish'> {
  constructor(
    private readonly store: Store,
    private readonly cache: Cache,
    private readonly pool: ThreadPool,
    private readonly inputs: RunInputs,
    private readonly workspace: WorkspaceSource,
    private readonly settings: Settings,
  ) {}

  /** Publishing the same decision again leaves the first signal standing. A different one is a correction. */
  async process({ run }: Task<'publish'>): Promise<JobResult<'publish'>> {
    const { setup, pin } = requirePlan(run);
    const { name, decide } = setup.strategy;
    const ownRows = await loadOwnRows(this.store, this.pool, this.inputs, run);
    const ownRow = await this.prepare(run, ownRows);
    if (isUnfit(ownRow)) throw toRefusal(ownRow, `no signal for ${formatDay(pin.to)}`);

    await this.refuseIfRenamedWhilePaused(name);
    // A pause or a retraction may have come while the run was under way.
    const hold = await findUpstreamHold(this.store, setup, pin.to);
    if (hold !== undefined) throw new Waiting(hold);
    const now = clockNow(this.settings);
    const stands = pin.to >= dateOnOrBefore(decide.every, lastPassedDay(decide, now));
    const latest = stands ? await this.prepareCorrection(run, ownRows, ownRow) : undefined;
    const candidates = { ownRow, latest, lastSignal: pin.calendar?.lastSignal ?? Infinity };
    const signal = await this.store.signals.publish({
      run,
      strategy: name,
      asOf: formatDay(pin.to),
      // The live record goes by the real clock, so that no setting can backdate a signal into it.
      onTime: localTime(decide.timeZone, new Date()).day <= parseDay(ownRow.validUntil),
      compose: (published) => composeSignals(candidates, published),
      repeats: repeatsCall,
    });
    return { output: { signal, isNew: signal.lineage.run === run.id } };
  }

  private async refuseIfRenamedWhilePaused(name: string): Promise<void> {
    const present = (await this.workspace.strategies()).map((entry) => entry.name);
    const pause = (await this.store.orphanedPauses.holding(name, present)).at(0);
    if (pause)
      throw new Waiting(
        `no signal, as it may be ${pause.strategy} under a new name, whose file is gone and which was paused: ${pause.reason}. ` +
          `It publishes at its first run after \`leadline resume ${name}\``,
      );
  }

  /** The date's decision on the values that have been corrected or come late since. With none, it is the own row. */
  private async prepareCorrection(
    run: Run,
    ownRows: WalkForward['ownRows'],
    ownRow: Candidate,
  ): Promise<Candidate | undefined> {
    const { setup, pin } = requirePlan(run);
    const correctedAt = (await findCorrections(this.store, setup, pin)).get(pin.to);
    const { day } = localTime(setup.strategy.decide.timeZone, correctedAt ?? clockNow(this.settings));
    const knownOn = formatDay(Math.max(day, pin.to));
    const corrected =
      correctedAt === undefined ? ownRow : await this.prepare({ ...run, pin: signalPin(pin, { knownOn }) }, ownRows);
    return isUnfit(corrected) ? undefined : { ...corrected, knownOn };
  }

  /** The signal that the run's pin leads to. */
  private async prepare(run: Run, ownRows: WalkForward['ownRows']): Promise<Candidate | Unfit> {
    const { pin, segments, walk } = await this.inputs.walkForward(run);
    const judged = await withVerdictTerms({ ...walk, ownRows }, this.store, this.workspace);
    const call = await this.pool.run('latestSignal', judged, pin.to);
    if (isUnfit(call)) return call;

    const { engine, gpuModels } = compileStrategy(walk.setup);
    const model = await this.cache.keepForSignal(segments, gpuModels);
    const { strategy } = walk.setup;
    const { dates } = segments[segments.length - 1];
    const facts = { ...call, ...judgeInputs(walk.setup, walk.histories, call.decision) };
    return {
      strategy: strategy.name,
      publishedAt: new Date().toISOString(),
      ...facts,
      summary: summariseSignal(call.decision, facts),
      expiredAtPublication:
        localTime(strategy.decide.timeZone, clockNow(this.settings)).day > parseDay(call.validUntil),
      lineage: {
        run: run.id,
        strategyHash: hashDefinition(walk.setup),
        ledger: pin.ledger,
        model,
        refitOn: formatDay(dates[0]),
        engine,
        numerics: NUMERICS_VERSION,
        variants: countVariants(judged),
        reads: walk.setup.upstream?.map(({ strategy: { name } }) => ({
          strategy: name,
          strategyHash: hashDefinition(upstreamSetup(walk.setup, name)),
        })),
      },
    };
  }
}
