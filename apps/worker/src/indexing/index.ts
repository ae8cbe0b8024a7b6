export type { Written } from './content';
export { Indexer } from './indexer';
