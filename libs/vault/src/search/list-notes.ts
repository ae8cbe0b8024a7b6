import { resolveLink } from '#markdown';
import { isRefused, type Refused, type Work } from '#proposals';
import type { Database } from './database';
import { type Clause, conditionsOf, type Filter } from './filter';
import { findBrokenLinks, findOrphans } from './link-checks';
import { cachedFilesNamed } from './link-queries';
import { boundsOf, cursorAt, takeWhatFits, INNER_LIST, positionOf, type Paging } from './paging';
import { type Condition, conditionOn, isInUse, propertiesOf, sortValueOf } from './properties';
import { sortKey } from './words';

export interface ListArguments extends Filter, Paging {
  kind?: 'notes' | 'attachments';
  where?: Condition[];
  fields?: string[];
  /** `path`, `modified`, `size` or a property. */
  sort?: string;
  order?: 'asc' | 'desc';
  /** In milliseconds since 1970. */
  modifiedSince?: number;
  links?: 'orphan' | 'broken';
}

interface ListedNote {
  path: string;
  size: number;
  modified: string;
  properties?: Record<string, unknown>;
  broken?: string[];
  /** How many properties and broken links did not fit. */
  omitted?: { properties: number; broken: number };
}

export interface NotesAnswer {
  notes: ListedNote[];
  total: number;
  nextCursor?: string;
  /** The keys in `where`, `sort` and `fields` that no note has. */
  unusedKeys?: string[];
}

const COLUMNS_TO_SORT_BY = ['path', 'modified', 'size'];

interface Row {
  id: number;
  path: string;
  size: number;
  modified: number;
}

/**
 * In path order the cursor is the last path given, so notes that come and go meanwhile shift
 * nothing. In any other order it counts positions.
 */
export function* listNotes(db: Database, args: ListArguments): Work<NotesAnswer | Refused> {
  const { folder, tag, kind = 'notes', where, sort = 'path', order = 'asc', links } = args;
  const scope = ['notes', folder, tag, kind, where, sort, order, args.modifiedSince, links];
  const position = positionOf<[string, number]>(scope, args.cursor, ['', 0]);
  if (isRefused(position)) return position;
  const [after, offset] = position;

  const broken = links === 'broken' ? yield* findBrokenLinks(db) : undefined;
  const orphans = links === 'orphan' ? yield* findOrphans(db, kind === 'notes') : undefined;
  const [filter, ...values] = filterOf(db, args, broken ? [...broken.keys()] : orphans);
  // Where every row has to be read, the table's own order is far quicker than that of an index,
  // and the plus keeps SQLite from using one.
  const from = (readsAll: boolean): string =>
    `FROM files WHERE ${kind === 'notes' ? '' : 'NOT'} ${readsAll && !folder ? '+' : ''}is_note ${filter}`;
  const counting = `SELECT count(*) AS n ${from(values.length > 0)}`;
  const total = db.get<{ n: number }>(counting, ...values)?.n ?? 0;
  yield;

  const bounds = boundsOf(args, 120);
  const [ordering, ...orderValues] = orderingOf(sort, order === 'desc', after);
  const rows = db.all<Row>(
    `SELECT id, path, size, modified ${from(sort !== 'path')} ${ordering} LIMIT ? OFFSET ?`,
    ...[...values, ...orderValues, bounds.count + 1, offset],
  );
  const notes = takeWhatFits(rows, bounds, (row) =>
    noteOf(db, row, args.fields, broken?.get(row.id)),
  );
  const last = notes.length < rows.length && notes.at(-1);
  const unusedKeys = keysIn(args).filter((key) => !isInUse(db, key));
  const answer = { notes, total, ...(unusedKeys.length > 0 && { unusedKeys }) };
  if (!last) return answer;
  const next = sort === 'path' ? [last.path, 0] : ['', offset + notes.length];
  return { ...answer, nextCursor: cursorAt(scope, next) };
}

function keysIn({ where = [], sort = 'path', fields = [] }: ListArguments): string[] {
  const sortKeys = COLUMNS_TO_SORT_BY.includes(sort) ? [] : [sort];
  return [...new Set([...where.map(({ key }) => key), ...sortKeys, ...fields])];
}

/** SQL conditions, each starting with AND. */
function filterOf(db: Database, args: ListArguments, ids?: number[]): Clause {
  const { where = [], modifiedSince } = args;
  const filesNamed = cachedFilesNamed(db);
  const clauses = where.map((condition) =>
    conditionOn(db, condition, (target, from) => resolveLink(target, from, filesNamed)),
  );
  if (ids) clauses.push(['id IN (SELECT value FROM json_each(?))', JSON.stringify(ids)]);
  if (modifiedSince !== undefined) clauses.push(['round(modified) >= ?', modifiedSince]);
  return conditionsOf(args, { path: '+path', sortPath: 'sort_path' }, clauses);
}

function orderingOf(sort: string, isDescending: boolean, after: string): Clause {
  const direction = isDescending ? 'DESC' : 'ASC';
  if (sort === 'path') {
    const order = `ORDER BY sort_path ${direction}, path ${direction}`;
    const rest = `AND (sort_path, path) ${isDescending ? '<' : '>'} (?, ?)`;
    return after === '' ? [order] : [`${rest} ${order}`, sortKey(after), after];
  }
  const column = COLUMNS_TO_SORT_BY.find((each) => each === sort);
  const [sql, ...values] = column ? [column] : sortValueOf(sort);
  return [`ORDER BY ${sql} ${direction} NULLS LAST, sort_path, path`, ...values];
}

function noteOf(db: Database, row: Row, fields?: string[], allBroken?: string[]): ListedNote {
  const shown = fields && propertiesOf(db, row.id, fields);
  const broken = allBroken && takeWhatFits(allBroken, INNER_LIST);
  const omitted = {
    properties: shown?.omitted ?? 0,
    broken: (allBroken?.length ?? 0) - (broken?.length ?? 0),
  };
  return {
    path: row.path,
    size: row.size,
    modified: new Date(Math.round(row.modified)).toISOString(),
    ...(shown && { properties: shown.properties }),
    ...(broken && { broken }),
    ...(omitted.properties + omitted.broken > 0 && { omitted }),
  };
}
