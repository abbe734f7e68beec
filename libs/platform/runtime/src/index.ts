export * from './clock';
export * from './csv';
export * from './logger';
export * from './outbound';
export * from './package-path';
export * from './repeat';
export * from './settings';
export { isOnThisMachine } from './transport-security';
export * from './process-life';
