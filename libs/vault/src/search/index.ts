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
export { boundsOf, cursorAt, fill, positionOf } from './paging';
export { type Condition, OPERATORS, propertyRows } from './properties';
export { proseOf } from './prose';
export { IndexReader } from './reader';
export { foldWords } from './words';
