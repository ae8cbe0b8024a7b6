export type { Layout } from './layout';
export { digestOf } from './paths/note-files';
export * from './read-file';
export * from './search';
export type { HeldLock } from './state/state-files';
export * from './vault';
export type { VaultView } from './view';
