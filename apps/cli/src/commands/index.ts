import { apply } from './apply.command';
import { audit } from './audit.command';
import { auditLog } from './audit-log.command';
import { backtest } from './backtest.command';
import { backup } from './backup.command';
import { batches } from './batches.command';
import { calendar } from './calendar.command';
import { compare } from './compare.command';
import { cudaTest } from './cuda-test.command';
import { demo } from './demo.command';
import { doctor } from './doctor.command';
import { explain } from './explain.command';
import { exportModel } from './export.command';
import { feed } from './feed.command';
import { ingest } from './ingest.command';
import { init } from './init.command';
import { keys } from './keys.command';
import { migrate } from './migrate.command';
import { pause } from './pause.command';
import { preview } from './preview.command';
import { prune } from './prune.command';
import { quarantine } from './quarantine.command';
import { queues } from './queues.command';
import { regimes } from './regimes.command';
import { replay } from './replay.command';
import { replicate } from './replicate.command';
import { run } from './run.command';
import { runs } from './runs.command';
import { series } from './series.command';
import { serve } from './serve.command';
import { signals } from './signals.command';
import { webhooks } from './webhooks.command';
import { whatIf } from './whatif.command';

/** In the order of `--help`. */
export const COMMANDS = [
  // Getting started
  demo,
  init,

  // Data
  preview,
  feed,
  ingest,
  series,
  batches,
  quarantine,

  // Research
  regimes,
  backtest,
  compare,
  replicate,
  audit,
  exportModel,

  // Signals
  run,
  signals,
  whatIf,
  calendar,
  explain,
  replay,
  pause,

  // Operation
  serve,
  apply,
  backup,
  prune,
  keys,
  webhooks,
  auditLog,
  runs,
  queues,
  doctor,
  migrate,
  cudaTest,
];
