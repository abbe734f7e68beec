export { LeadlineClient, type ClientOptions } from './client';
