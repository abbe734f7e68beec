export { LeadlineClient } from './client';
export type { StreamOptions } from './stream';
export { LeadlineError, type ClientOptions } from './transport';
