export * from './decision';
export * from './metrics';
export * from './verdict';
export { describePeriod, formatNumber } from './figures';
export * from './causes';
export * from './news';
