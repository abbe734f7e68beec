export type * from '@leadline/operations/contract';
export { LeadlineClient } from './client';
export { OperationsClient } from './operations-client';
export type { StreamOptions } from './stream';
export { LeadlineError, type ClientOptions } from './transport';
