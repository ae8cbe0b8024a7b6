export {
  FINISHING_TOUCHES,
  INDEX_FORMAT,
  SCHEMA,
  indexFileOf,
  openDatabase,
  withoutNul,
  type Database,
} from './database';
export { linksNamed } from './link-queries';
export { proseOf } from './prose';
export { IndexReader } from './reader';
export { foldWords } from './words';
