import type { Stage } from '@leadline/domain';
import {
  Platform,
  StageWorker,
  type JobName,
  type Processor,
  type StageJob,
  type StageOptions,
} from '@leadline/pipeline';
import type { OnApplicationBootstrap, OnModuleDestroy, OnModuleInit, Provider, Type } from '@nestjs/common';

/** The compiler checks that a stage has a processor for each of its jobs. */
type Processors<Of extends Stage> = { [Name in StageJob<Of>]: Processor<Name> };

/** A module's providers for one stage: its processors, and the worker that gives them tasks while the module runs. */
export function stageProviders<Of extends Stage, Instances extends Processors<Of>>(
  stage: Of,
  classes: { [Name in keyof Instances]: Type<Instances[Name]> },
  /** Gives the worker's options once it is ready for tasks, or nothing if this process is not to serve the stage. */
  prepare?: (processors: Instances) => Promise<StageOptions | undefined> | StageOptions,
): Provider[] {
  const useFactory = (
    platform: Platform,
    ...instances: Processor<JobName>[]
  ): OnModuleInit & OnApplicationBootstrap & OnModuleDestroy => {
    const byJob = new Map(Object.keys(classes).map((job, at) => [job, instances[at]]));
    let options: StageOptions | undefined;
    let worker: StageWorker | undefined;
    return {
      async onModuleInit() {
        options = await (prepare ? prepare(Object.fromEntries(byJob) as Instances) : startThreads(platform));
      },
      // No worker starts until every stage is ready. Otherwise a stage that refuses would leave the others running.
      onApplicationBootstrap() {
        worker = options && new StageWorker(platform, stage, byJob, options);
      },
      onModuleDestroy: () => worker?.stop(),
    };
  };
  const processors = Object.values<Type>(classes);
  return [...processors, { provide: `${stage} worker`, inject: [Platform, ...processors], useFactory }];
}

/** Threads take a moment to load, so a stage that computes starts them before its first task. */
function startThreads({ pool, settings }: Platform): StageOptions {
  pool.start();
  return { concurrency: settings.threads };
}
