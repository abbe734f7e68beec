export * from './classification';
export * from './edge';
export * from './episodes';
export { maxDrawdown, sharpe } from './returns';
export * from './simulation';
export { mean, mse, spearman } from './statistics';
