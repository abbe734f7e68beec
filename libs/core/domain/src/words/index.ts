export * from './decision';
export * from './metrics';
export * from './verdict';
export { describePeriod } from './figures';
