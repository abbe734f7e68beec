export * from './browser';
export * from './cli';
export * from './environments';
export * from './python';
export * from './receiver';
export * from './requirements';
export * from './servers';
export * from './tensorflow';
