// What each file of a copy was when it last agreed with the server. A file that differs from its
// record is the command's work, and nothing else tells that, also after a crash.
import type fs from 'node:fs';
import {
  DatabaseSync,
  type DatabaseSyncInstance,
  type StatementSyncInstance,
} from '@photostructure/sqlite';
import type { CopyListing, Remembered } from '#proposals';

/** The exclusive lock keeps a second run out, and ends with the process. Erased text is overwritten. */
const SET_UP = `
  PRAGMA locking_mode = EXCLUSIVE;
  PRAGMA journal_mode = TRUNCATE;
  PRAGMA secure_delete = ON;
  BEGIN EXCLUSIVE;
  CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS files (
    path TEXT, planned INT, version TEXT, identity TEXT, size REAL, modified REAL,
    contents INT, PRIMARY KEY (planned, path)
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS contents (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
  CREATE TRIGGER IF NOT EXISTS erase AFTER DELETE ON files
    BEGIN DELETE FROM contents WHERE id = old.contents; END;
  COMMIT;
  PRAGMA recursive_triggers = ON;
`;
const COLUMNS = 'path, version, identity, size, modified';
/** Long enough for a run that has been killed to let go. */
const LOCK_WAIT_MS = 500;

/** Tells a file from others, and from its own earlier states, without reading it. */
export interface Stamp {
  /** It lasts through a rename. */
  identity: string;
  size: number;
  modified: number;
}

/** A folder's path ends in a slash. */
export interface Entry extends Stamp {
  path: string;
  /** As the server lists it. Empty if the server is to be asked again. */
  version: string;
}

export type FileRecord = Entry & Remembered;

export const NO_STAMP: Stamp = { identity: '', size: 0, modified: 0 };

/**
 * - `key`: the `createdAt` of the key whose copy it is
 * - `marker`: the identity of the copy's marker file
 * - `pending`: the ids of the proposals whose text is in the copy, or `UNKNOWN_PROPOSALS`
 * - `proposed`: those proposals with their paths, as JSON
 * - `rules`: the key's folder rules as they were last seen, as JSON
 * - `mayHoldWork`: not empty from the start of a run until all its work is filed
 */
type Fact = 'key' | 'marker' | 'pending' | 'proposed' | 'rules' | 'mayHoldWork';

/** It is no pending proposal's id, so the copy is brought up to date at the next chance. */
export const UNKNOWN_PROPOSALS = 'unknown';

export class Records {
  private readonly statements = new Map<string, StatementSyncInstance>();

  private constructor(private readonly db: DatabaseSyncInstance) {}

  /** Undefined if another process has them open. */
  static open(file: string, { wait }: { wait: boolean }): Records | undefined {
    const db = new DatabaseSync(file, { timeout: wait ? LOCK_WAIT_MS : 0 });
    try {
      db.exec(SET_UP);
      return new Records(db);
    } catch (fault) {
      db.close();
      if (/database is locked/.test((fault as Error).message)) return undefined;
      throw fault;
    }
  }

  /** The driver closes the file only once its statements are collected, so the lock is given up first. */
  close(): void {
    try {
      this.db.exec('PRAGMA locking_mode = NORMAL; SELECT 1 FROM facts');
    } finally {
      this.db.close();
    }
  }

  fact(name: Fact): string {
    const row = this.sql('SELECT value FROM facts WHERE name = ?').get(name) as
      { value: string } | undefined;
    return row?.value ?? '';
  }

  setFact(name: Fact, value: string): void {
    if (this.fact(name) !== value) this.sql('REPLACE INTO facts VALUES (?, ?)').run(name, value);
  }

  proposals(): CopyListing['pending'] {
    return JSON.parse(this.fact('proposed') || '[]') as CopyListing['pending'];
  }

  setProposals(proposals: CopyListing['pending']): void {
    this.setFact('proposed', JSON.stringify(proposals));
  }

  get(path: string): FileRecord | undefined {
    const row = this.sql(
      `SELECT ${COLUMNS}, json FROM files JOIN contents ON id = contents WHERE planned = 0 AND path = ?`,
    ).get(path) as (Entry & { json: string }) | undefined;
    if (!row) return undefined;
    const { json, ...entry } = row;
    return { ...entry, ...(JSON.parse(json) as Remembered) };
  }

  /** The file at that path, or the folder there with all that is in it. The whole copy is `''`. */
  at(path: string): Entry[] {
    const select = `SELECT ${COLUMNS} FROM files WHERE planned = 0`;
    if (path === '') return this.sql(select).all() as Entry[];
    // "0" is the character after the slash.
    const sql = `${select} AND path = ?1 UNION ALL ${select} AND path >= ?1 || '/' AND path < ?1 || '0'`;
    return this.sql(sql).all(path) as Entry[];
  }

  /** Without their closing slashes. */
  folders(): string[] {
    const rows = this.sql(`SELECT path FROM files WHERE planned = 0 AND path LIKE '%/'`).all();
    return (rows as Entry[]).map(({ path }) => path.slice(0, -1));
  }

  countFiles(): number {
    const sql = `SELECT count(*) AS count FROM files WHERE planned = 0 AND path NOT LIKE '%/'`;
    return (this.sql(sql).get() as { count: number }).count;
  }

  put(record: Entry & Partial<Remembered>): void {
    this.insert(record, 0);
  }

  remove(path: string): void {
    this.sql('DELETE FROM files WHERE planned = 0 AND path = ?').run(path);
  }

  /** Notes what is about to be put at a path. With `NO_STAMP`, the file there is about to be removed. */
  plan(record: Entry & Partial<Remembered>): void {
    this.insert(record, 1);
  }

  /** Turns the plans that were carried out into records, and drops the others. */
  settlePlans(wasCarriedOut: (plan: Entry) => boolean): void {
    const plans = this.sql(`SELECT ${COLUMNS} FROM files WHERE planned = 1`).all() as Entry[];
    if (plans.length === 0) return;
    this.transaction(() => {
      for (const { path, identity } of plans.filter(wasCarriedOut)) {
        if (identity === NO_STAMP.identity) this.remove(path);
        else
          this.sql('UPDATE OR REPLACE files SET planned = 0 WHERE planned = 1 AND path = ?').run(
            path,
          );
      }
      this.sql('DELETE FROM files WHERE planned = 1').run();
    });
  }

  transaction(change: () => void): void {
    this.db.exec('BEGIN');
    try {
      change();
      this.db.exec('COMMIT');
    } finally {
      if (this.db.isTransaction) this.db.exec('ROLLBACK');
    }
  }

  private insert(record: Entry & Partial<Remembered>, planned: number): void {
    const { path, version, identity, size, modified, isNote, seen, originPath, origin } = record;
    const json = JSON.stringify({ isNote, seen, originPath, origin });
    const { lastInsertRowid } = this.sql('INSERT INTO contents (json) VALUES (?)').run(json);
    const values = [path, planned, version, identity, size, modified, lastInsertRowid];
    this.sql('REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)').run(...values);
  }

  private sql(text: string): StatementSyncInstance {
    let statement = this.statements.get(text);
    if (!statement) this.statements.set(text, (statement = this.db.prepare(text)));
    return statement;
  }
}

export function stampOf({ ino, birthtimeMs, mtimeMs, size }: fs.Stats): Stamp {
  // Inodes are soon used again, so one needs a time beside it. Some disks keep no creation times.
  return { identity: `${ino} ${birthtimeMs || mtimeMs}`, size, modified: mtimeMs };
}

export function sameStamp(a: Stamp, b: Stamp): boolean {
  return a.identity === b.identity && a.size === b.size && a.modified === b.modified;
}
