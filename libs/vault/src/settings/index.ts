// A separate entry point, so that the CLI starts without loading parsers, zod or SQLite.
export * from './json';
export * from './ownership';
export * from './paths';
export * from './private-paths';
export * from './programs';
export * from './settings';
export * from './startup-fault';
export * from './state-folder';
