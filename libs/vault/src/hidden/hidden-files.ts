import { isDeepStrictEqual } from 'node:util';
import {
  Access,
  type AccessLevel,
  allows,
  foldLabel,
  isFromFormat3,
  type Key,
  NO_ACCESS,
  type StillHidden,
} from '#proposals';
import type { Layout } from '../layout';
import { digestOf, statsOf } from '../read-file';
import { type Database, openDatabase } from '../search';
import { StartupFault } from '../settings';
import { type Marks, readMarks } from './marks';

/** docs/internals/storage.md describes the tables. */
export const HIDDEN_SCHEMA = `
  CREATE TABLE IF NOT EXISTS keys (key TEXT PRIMARY KEY, rules TEXT NOT NULL, since INT NOT NULL);
  CREATE TABLE IF NOT EXISTS marks (
    key TEXT, mark TEXT, path TEXT NOT NULL, access TEXT, since INT NOT NULL, PRIMARY KEY (key, mark)
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS still_hidden (
    key TEXT, path TEXT, "from" TEXT NOT NULL, access TEXT NOT NULL, kept INT NOT NULL,
    PRIMARY KEY (key, path)
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS open_folders (
    key TEXT, path TEXT, opened_by TEXT, PRIMARY KEY (key, path)
  ) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS folders_by_opener ON open_folders (key, opened_by);
  PRAGMA user_version = 1;
`;

/** What Lettuce, sync tools and git add to the name of a conflict copy. */
const CONFLICT_SUFFIX =
  /(?: \([^/]*conflict[^/]*\)(?: \d+)?|\.sync-conflict-[^/.]*|_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+)(?=\.[^/.]+$)|\.orig$/i;

interface Remembered {
  path: string;
  access: AccessLevel;
  since: number;
}

/** Names a key in the tables. A later key with the same label has another name. */
export function keyId({ label, createdAt }: Key): string {
  return digestOf(`${foldLabel(label)} ${createdAt}`).slice(0, 12);
}

/**
 * Reads what the worker remembers of each key's hidden files. The worker notices a moved file only
 * after a moment, so whoever reads the disk for a key asks `fileOrigin` and `folderOrigin` too.
 */
export class HiddenFiles {
  private open?: { db: Database; inode: bigint };
  private readonly accesses = new Map<string, { key: Key; version?: number; access: Access }>();

  constructor(private readonly layout: Layout) {}

  /** The key's rules, and what is still hidden from it. It is the same object until those change. */
  accessOf(key: Key): Access {
    // State format 3 could suspend a key, and the worker has yet to find out if it had.
    if (isFromFormat3(key)) return NO_ACCESS;
    const version = this.database()?.get<{ data_version: number }>(
      'PRAGMA data_version',
    )?.data_version;
    const known = this.accesses.get(key.label);
    if (known?.key === key && known.version === version) return known.access;
    const settings = { mode: key.mode, rules: key.rules, stillHidden: this.stillHidden(key) };
    const access =
      known && isDeepStrictEqual(known.access.settings, settings)
        ? known.access
        : new Access(settings);
    this.accesses.set(key.label, { key, version, access });
    return access;
  }

  stillHidden(key: Key): StillHidden[] {
    const sql = 'SELECT path, "from", access, kept FROM still_hidden WHERE key = ? ORDER BY path';
    const rows = this.database()?.all<StillHidden>(sql, keyId(key)) ?? [];
    return rows.map((row) => ({ ...row, kept: Boolean(row.kept) }));
  }

  /** Where a file that `access` shows was hidden from the key, if it was. */
  fileOrigin(key: Key, access: Access, path: string, marks: Marks): string | undefined {
    const original = path.replace(CONFLICT_SUFFIX, '');
    if (original !== path && !access.canSee(original)) return original;
    const sameFile = this.remembered(key, marks.identity);
    if (sameFile) return sameFile.path;
    const sameText = this.remembered(key, marks.digest);
    // A file that had the text first, such as a template, is no copy of the hidden one.
    return sameText && marks.changed >= sameText.since ? sameText.path : undefined;
  }

  /** If this folder was renamed from a path with less access than it has now: that path and access. */
  folderOrigin(key: Key, access: Access, folder: string): Remembered | undefined {
    const same = this.remembered(key, readMarks(this.layout.note(folder))?.identity ?? null);
    return same && !allows(same.access, access.inFolder(folder)) ? same : undefined;
  }

  /** Whether the folder is older than the key's rules, or has held a file that the key could see. */
  isOpen(key: Key, folder: string): boolean {
    const sql = 'SELECT 1 FROM open_folders WHERE key = ? AND path = ?';
    return this.database()?.get(sql, keyId(key), folder) !== undefined;
  }

  /** The hidden or limited file or folder that had this mark, unless it has been disclosed since. */
  remembered(key: Key, mark: string | null): Remembered | undefined {
    const sql = `SELECT path, access, since FROM marks
      WHERE key = ? AND mark = ? AND access IS NOT NULL`;
    return mark === null ? undefined : this.database()?.get<Remembered>(sql, keyId(key), mark);
  }

  close(): void {
    this.open?.db.close();
    this.open = undefined;
    this.accesses.clear();
  }

  /** Undefined until the worker has had something to remember. A damaged file throws. */
  protected database(): Database | undefined {
    const inode = statsOf(this.layout.hiddenFiles)?.ino;
    if (this.open?.inode !== inode) this.close();
    if (this.open || inode === undefined) return this.open?.db;
    try {
      const db = this.connect();
      if (db.get<{ user_version: number }>('PRAGMA user_version')?.user_version === 0) db.close();
      else this.open = { db, inode };
    } catch (cause) {
      throw new StartupFault(
        `${this.layout.hiddenFiles} cannot be read. Restore it from a backup, or delete it, ` +
          'which shows each key the files that have left its hidden folders.',
        { cause },
      );
    }
    return this.open?.db;
  }

  protected connect(): Database {
    return openDatabase(this.layout.hiddenFiles, { readOnly: true });
  }
}
