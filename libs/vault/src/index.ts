export * from './read-file';
