export { Indexer } from './indexer';
