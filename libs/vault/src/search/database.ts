import { DatabaseSync, type StatementSyncInstance } from '@photostructure/sqlite';
import { LRUCache } from 'lru-cache';

/** The conditions of a listing can be combined in countless ways, each a statement of its own. */
const MAX_STATEMENTS = 300;

export type Value = string | number | null;

/** A connection that prepares each statement once. */
export interface Database {
  all<Row>(sql: string, ...values: Value[]): Row[];
  get<Row>(sql: string, ...values: Value[]): Row | undefined;
  /** For a query of one JSON value. That crosses from SQLite several times faster than many rows. */
  json<Result>(sql: string, ...values: Value[]): Result;
  /** Answers with the id of the last row inserted. */
  run(sql: string, ...values: Value[]): number;
  exec(sql: string): void;
  transaction<Result>(work: () => Result): Result;
  close(): void;
}

/** The driver would cut a string off at its first NUL. */
export function withoutNul(text: string): string {
  return text.replaceAll('\0', ' ');
}

function bound(values: Value[]): Value[] {
  return values.map((value) => (typeof value === 'string' ? withoutNul(value) : value));
}

/** Whether the file is at fault, and not the query. It goes by the message, since the driver gives only some of its errors a number. */
export function isFileFault(fault: unknown): boolean {
  const { code, message } = fault as NodeJS.ErrnoException;
  const aboutFile =
    /image is malformed|database schema|not a database|corrupt|vtable constructor|I\/O|is locked|locking protocol|unable to open/;
  return code === 'ERR_SQLITE_ERROR' && aboutFile.test(message);
}

export function openDatabase(file: string, options: { readOnly: boolean }): Database {
  const connection = new DatabaseSync(file, { ...options, timeout: 250 });
  const statements = new LRUCache<string, StatementSyncInstance>({ max: MAX_STATEMENTS });
  const prepared = (sql: string): StatementSyncInstance => {
    let statement = statements.get(sql);
    if (!statement) statements.set(sql, (statement = connection.prepare(sql)));
    return statement;
  };
  return {
    all: <Row>(sql: string, ...values: Value[]) => prepared(sql).all(...bound(values)) as Row[],
    get: <Row>(sql: string, ...values: Value[]) =>
      prepared(sql).get(...bound(values)) as Row | undefined,
    json<Result>(sql: string, ...values: Value[]): Result {
      const row = prepared(sql).get(...bound(values)) as Record<string, string>;
      return JSON.parse(Object.values(row)[0] as string) as Result;
    },
    run: (sql, ...values) => Number(prepared(sql).run(...bound(values)).lastInsertRowid),
    exec: (sql) => connection.exec(sql),
    transaction(work) {
      prepared('BEGIN').run();
      try {
        const result = work();
        prepared('COMMIT').run();
        return result;
      } finally {
        if (connection.isTransaction) connection.exec('ROLLBACK');
      }
    },
    close: () => connection.close(),
  };
}
