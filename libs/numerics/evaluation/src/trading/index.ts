export type { Trade } from './account';
export * from './market';
export * from './performance';
export * from './simulation';
