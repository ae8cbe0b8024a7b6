export * from './read-file';
export * from './search';
