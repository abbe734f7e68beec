export * from './calendar';
export * from './feed';
export * from './random';
export * from './read-settings';
export * from './refusal';
export * from './scalars';
export * from './source-series';
export * from './suggest';
