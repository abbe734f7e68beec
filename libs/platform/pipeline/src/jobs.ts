import type { Day, FeedReport, RunRequest, RunResults, Stage } from '@leadline/domain';
import type { NewTask, Pin, Run } from '@leadline/store';
import type { ModelWork, Segment } from '@leadline/strategy';

export type IngestRequest = Extract<RunRequest, { kind: 'ingest' }>;
export type StrategyRequest = Exclude<RunRequest, IngestRequest>;

/** A job in the middle of a run leaves its work in the cache, for the tasks that wait for it. */
type Cached = Record<string, never>;
type NoPayload = Record<string, never>;

/** `features` is the key of the feature tables that it reads. */
export type TrainingPayload = ModelWork & { features: string };

interface Job<Payload, Result> {
  payload: Payload;
  result: Result;
}

/** Every job that a service can be given: what it takes, and what it returns. */
export interface Jobs {
  'load-feed': Job<IngestRequest & { feed: string }, { output: FeedReport }>;
  plan: Job<StrategyRequest, { plan: { pin: Pin; tasks: NewTask[] } }>;
  /** Plans the rest of a run, once a strategy that it reads has its series. */
  'plan-on': Jobs['plan'];
  'strategy-series': Job<{ strategy: string }, Cached>;
  features: Job<{ features: string; dates: Day[] }, Cached>;
  backtest: Job<{ from?: string }, { output: RunResults['backtest'] }>;
  tables: Job<{ backtest: string }, { output: RunResults['tables'] }>;
  whatif: Job<{ asOf: string; set?: Record<string, number> }, { output: RunResults['whatif'] }>;
  scrambled: Job<{ asOf: string }, { output: RunResults['scrambled'] }>;
  replay: Job<{ signal: string }, { output: RunResults['replay'] }>;
  explain: Job<{ signal: string }, { output: RunResults['explain'] }>;
  'fit-regime': Job<TrainingPayload, Cached>;
  'fit-model': Job<TrainingPayload, Cached>;
  'fit-model-cuda': Job<TrainingPayload, Cached>;
  'solve-portfolios': Job<{ segments: Segment[] }, Cached>;
  study: Job<NoPayload, { output: RunResults['study'] }>;
  export: Job<NoPayload, { output: RunResults['export'] }>;
  publish: Job<NoPayload, { output: RunResults['live'] }>;
}
export type JobName = keyof Jobs;

/** The stage, and so the queue and the service, that each job belongs to. */
export const JOB_STAGES = {
  'load-feed': 'ingestion',
  plan: 'features',
  'plan-on': 'features',
  'strategy-series': 'features',
  features: 'features',
  backtest: 'features',
  tables: 'features',
  whatif: 'features',
  scrambled: 'features',
  replay: 'features',
  explain: 'features',
  'fit-regime': 'hmm-trainer',
  'fit-model': 'ann-trainer',
  'fit-model-cuda': 'ann-trainer-cuda',
  'solve-portfolios': 'ann-trainer',
  study: 'ann-trainer',
  export: 'ann-trainer',
  publish: 'publisher',
} as const satisfies Record<JobName, Stage>;

export type StageJob<Of extends Stage> = {
  [Name in JobName]: (typeof JOB_STAGES)[Name] extends Of ? Name : never;
}[JobName];

/** One job of one run, in a worker's hands. */
export interface Task<Name extends JobName = JobName> {
  run: Run;
  payload: Jobs[Name]['payload'];
  /** Aborts when the run is cancelled or fails elsewhere, and when this process stops. */
  signal: AbortSignal;
  report(progress: number, note?: string): void;
}

export type JobResult<Name extends JobName> = Jobs[Name]['result'];

/** Does one kind of job. A task can be delivered twice, even at the same time, so `process` must be idempotent. */
export interface Processor<Name extends JobName> {
  process(task: Task<Name>): Promise<JobResult<Name>>;
}
