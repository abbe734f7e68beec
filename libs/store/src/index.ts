export type { Artifacts } from './artifacts.repository';
export { RECHECK_MILLISECONDS, type Topic } from './changes';
export type { DeliveryOutcome, DueDelivery } from './deliveries.repository';
export { hashOfKey } from './keys.repository';
export type { LedgerWriter, SeriesSettingsRow } from './ledger';
export type { NewTask, OpenTask, Pin, Run, TaskRef, TaskResult } from './runs.repository';
export { Store } from './store';
export { HEARTBEAT_MILLISECONDS } from './workers.repository';
