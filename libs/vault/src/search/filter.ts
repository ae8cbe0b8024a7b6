import { foldTag } from '#markdown';
import type { Value } from './database';
import { sortKey } from './words';

export interface Filter {
  /** As it is spelled on disk. */
  folder?: string;
  tag?: string;
}

export type Clause = [sql: string, ...values: Value[]];

/**
 * The filter as SQL conditions on a file's id and its path, each starting with AND, and then the
 * `others`. With `sortPath`, a folder's notes can be found in the order of that column.
 */
export function conditionsOf(
  { folder, tag }: Filter,
  { id = 'id', path = 'path', sortPath }: { id?: string; path?: string; sortPath?: string } = {},
  others: Clause[] = [],
): Clause {
  const clauses: Clause[] = [];
  if (folder) clauses.push(below(path, folder));
  if (folder && sortPath) clauses.push(below(sortPath, sortKey(folder)));
  if (tag) {
    const [isTag, ...values] = tagOrNested(foldTag(tag).replace(/\/$/, ''));
    clauses.push([`${id} IN (SELECT file FROM tags WHERE ${isTag})`, ...values]);
  }
  return joinConditions([...clauses, ...others]);
}

/** Puts AND before each. */
export function joinConditions(clauses: readonly Clause[]): Clause {
  const values = clauses.flatMap(([, ...each]) => each);
  return [clauses.map(([sql]) => ` AND ${sql}`).join(''), ...values];
}

/** The condition that a column starts with `parent` and a slash. `0` is the character after `/`. */
export function below(column: string, parent: string): Clause {
  return [`(${column} >= ? AND ${column} < ?)`, `${parent}/`, `${parent}0`];
}

/** The condition that a row of `tags` has this folded tag, or one nested in it. */
export function tagOrNested(folded: string): Clause {
  const [isNested, ...values] = below('folded', folded);
  return [`(folded = ? OR ${isNested})`, folded, ...values];
}
