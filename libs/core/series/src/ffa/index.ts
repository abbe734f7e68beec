export * from './contracts';
export * from './index-days';
export * from './instrument';
export * from './settlements';
export { checkQuotes } from './check-quotes';
