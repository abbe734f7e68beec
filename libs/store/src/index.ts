export type { Artifacts } from './artifacts.repository';
export type { LedgerWriter, SeriesSettingsRow } from './ledger';
export type { NewTask, OpenTask, Pin, Run, TaskRef, TaskResult } from './runs.repository';
export { Store } from './store';
export { HEARTBEAT_MILLISECONDS } from './workers.repository';
