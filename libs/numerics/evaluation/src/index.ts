export * from './classification';
export * from './edge';
export * from './episodes';
export { sharpe } from './returns';
export { correlate, mean, mse, ranks, spearman } from './statistics';
export * from './trading';
