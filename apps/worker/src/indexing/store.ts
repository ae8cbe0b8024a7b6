import fs from 'node:fs';
import { LRUCache } from 'lru-cache';
import {
  type Anchors,
  firstPathOf,
  foldName,
  foldTag,
  isTextFile,
  nameKey,
  type PlacedLink,
} from '#markdown';
import {
  addProperties,
  below,
  type Database,
  DEFERRED_INDEXES,
  foldWords,
  INDEX_FORMAT,
  type Marks,
  openDatabase,
  plainStatsOf,
  SCHEMA,
  searchableColumnsOf,
  sortKey,
  type Stamp,
} from '#vault';

/** What the index keeps of a text file. */
export interface Content {
  text: string;
  aliases: string;
  headings: string;
  mentions: string[];
  tags: readonly string[];
  links: readonly PlacedLink[];
  anchors?: Anchors;
  properties: Record<string, unknown>;
  /** Why its links and tags are unknown. */
  fault?: string;
}

/** A file as it was seen on disk. */
export interface Sighting {
  stamp: Stamp;
  marks?: Marks;
}

/** How many of a file's links to one target keep their line. */
const MAX_PLACES = 1000;
const FORMER_LINKS_MS = 1000;
/** A step of erasing rewrites this many pages of the full-text table, in about 10 ms. */
const PAGES_IN_A_STEP = 100;

export const TAMPERED = 'Another program changed or removed its file.';

/** Another version of Lettuce or of Unicode wrote the index. That is expected after an upgrade. */
export class OtherFormat extends Error {}

/** The index's file, open for writing. After a throw it is no longer to be trusted: close `db`. */
export class Store {
  readonly db: Database;
  readonly stamps = new Map<string, Stamp>();
  /** Text files whose links are unknown, and why. */
  readonly faults = new Map<string, string>();
  /** The files that were put in or restamped since this was last emptied. */
  readonly touched = new Set<string>();
  /**
   * The `nameKey`s of the links that each file had until a moment ago. A file that is read halfway
   * through a save looks empty, cut off or gone, and a move must still rewrite its links.
   */
  readonly formerLinks = new LRUCache<string, Set<string>>({
    ttl: FORMER_LINKS_MS,
    ttlAutopurge: true,
  });
  /** It started empty, so what a sweep finds is not news. */
  readonly isNew: boolean;
  isReady = false;
  /** The index's files may hold replaced text. True at first, since a crash may have left some. */
  needsErasing = true;
  changedAt = performance.now();
  private lastStats: string;
  private readonly removedIds: number[] = [];

  constructor(private readonly file: string) {
    this.isNew = !plainStatsOf(file);
    if (this.isNew) {
      discard(file);
      // SQLite would make the file readable by others. Its side files take this one's mode.
      fs.writeFileSync(file, '', { flag: 'wx', mode: 0o600 });
    }
    this.db = openDatabase(file, { readOnly: false });
    try {
      this.load();
      this.lastStats = this.statsOfFiles();
    } catch (error) {
      this.db.close();
      throw error;
    }
  }

  /** False if another program has removed, replaced or written to the index's files. */
  isUntouched(): boolean {
    return this.statsOfFiles() === this.lastStats;
  }

  /** Every write goes through here, which is how other programs' writes are told apart. */
  writing(work: () => void): void {
    if (!this.isUntouched()) throw new Error(TAMPERED);
    work();
    this.lastStats = this.statsOfFiles();
  }

  /** Removed files' words go last: FTS5 would write a segment for each delete between two inserts. */
  transaction(work: () => void): void {
    this.db.transaction(() => {
      work();
      const ids = this.removedIds.splice(0);
      const sql = 'DELETE FROM words WHERE rowid IN (SELECT value FROM json_each(?))';
      if (ids.length > 0) this.db.run(sql, JSON.stringify(ids));
    });
  }

  /**
   * FTS5 only marks a deleted row, and drops its words when it merges. This takes one step towards
   * a single merged segment, as `optimize` would make at once. False if there was nothing to do.
   */
  mergeSome(): boolean {
    const countChanges = (): number => this.db.json('SELECT total_changes()');
    const before = countChanges();
    this.db.run(`INSERT INTO words (words, rank) VALUES ('merge', -${PAGES_IN_A_STEP})`);
    // The statement itself counts as one.
    return countChanges() > before + 1;
  }

  /** Moves the write-ahead log into the index's file and empties it; false if a reader is in the way. */
  checkpoint(): boolean {
    return this.db.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy === 0;
  }

  becomeReady(): void {
    this.db.exec(`${DEFERRED_INDEXES} UPDATE state SET ready = 1`);
    this.isReady = true;
  }

  /** The known files at and below a path. */
  pathsAt(path: string): string[] {
    if (path === '') return [...this.stamps.keys()];
    const [isBelow, ...range] = below('path', path);
    const sql = `SELECT path FROM files WHERE path = ? OR ${isBelow}`;
    return this.db.all<{ path: string }>(sql, path, ...range).map((row) => row.path);
  }

  holds(path: string, text: string): boolean {
    const sql = 'SELECT 1 FROM files JOIN texts USING (id) WHERE files.path = ? AND text = ?';
    // A file that could not be read is kept with no text.
    if (text === '' && this.faults.has(path)) return false;
    return this.stamps.has(path) && this.db.get(sql, path, text) !== undefined;
  }

  restamp(path: string, { stamp, marks }: Sighting): void {
    this.db.run(
      `UPDATE files SET size = ?, modified = ?, changed = ?, inode = ?, settled = ?,
         identity = ?, digest = ? WHERE path = ?`,
      ...stampColumns(stamp),
      ...[marks?.identity ?? null, marks?.digest ?? null, path],
    );
    this.stamps.set(path, stamp);
    this.touched.add(path);
  }

  /** An attachment has no content. `arrivedAt` is asked only if the path is new. */
  put(path: string, { stamp, marks }: Sighting, arrivedAt: () => number, content?: Content): void {
    const known =
      this.stamps.has(path) &&
      this.db.get<{ arrived: number }>('SELECT arrived FROM files WHERE path = ?', path);
    this.remove(path);
    this.changedAt = performance.now();
    const id = this.db.run(
      'INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[path, foldName(path), sortKey(path), nameKey(path), Number(isTextFile(path))],
      ...stampColumns(stamp),
      content?.fault ?? null,
      known ? known.arrived : arrivedAt(),
      ...[marks?.identity ?? null, marks?.digest ?? null],
    );
    this.stamps.set(path, stamp);
    this.touched.add(path);
    if (!content) return;
    const { aliases, headings, text } = content;
    if (content.fault) this.faults.set(path, content.fault);
    this.addLinks(id, path, content.links);
    if (content.anchors) {
      this.db.run('INSERT INTO anchors VALUES (?, ?)', id, JSON.stringify(content.anchors));
    }
    addProperties(this.db, id, content.properties);
    for (const target of content.mentions) {
      this.db.run('INSERT OR IGNORE INTO mentions VALUES (?, ?, ?)', id, target, nameKey(target));
    }
    for (const tag of content.tags) {
      this.db.run('INSERT OR IGNORE INTO tags VALUES (?, ?, ?)', id, foldTag(tag), tag);
    }
    this.db.run('INSERT INTO texts VALUES (?, ?, ?, ?, ?)', id, path, aliases, headings, text);
    this.db.run(
      'INSERT INTO words (rowid, name, aliases, headings, body) VALUES (?, ?, ?, ?, ?)',
      id,
      ...searchableColumnsOf({ path, aliases, headings, text }).map(foldWords),
    );
  }

  remove(path: string): void {
    if (!this.stamps.delete(path)) return;
    this.faults.delete(path);
    this.needsErasing = true;
    this.changedAt = performance.now();
    const id = this.db.get<{ id: number }>('SELECT id FROM files WHERE path = ?', path)?.id;
    if (id === undefined) throw new Error(`The index has lost ${path}.`);
    const keys = this.db.json<string[]>(
      'SELECT json_group_array(name_key) FROM links WHERE file = ?',
      id,
    );
    if (keys.length > 0) {
      this.formerLinks.set(path, new Set([...(this.formerLinks.get(path) ?? []), ...keys]));
    }
    for (const table of ['links', 'mentions', 'tags', 'anchors', 'properties']) {
      this.db.run(`DELETE FROM ${table} WHERE file = ?`, id);
    }
    for (const table of ['files', 'texts']) this.db.run(`DELETE FROM ${table} WHERE id = ?`, id);
    this.removedIds.push(id);
  }

  private addLinks(id: number, path: string, links: readonly PlacedLink[]): void {
    const byTarget = new Map<string, PlacedLink[]>();
    for (const link of links) {
      if (!byTarget.get(link.target)?.push(link)) byTarget.set(link.target, [link]);
    }
    [...byTarget].forEach(([target, uses], position) => {
      const fragments = [...new Set(uses.flatMap(({ fragment }) => fragment ?? []))];
      const places = uses.slice(0, MAX_PLACES).map(({ line, fragment }) => ({ line, fragment }));
      this.db.run(
        'INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
        ...[id, position, target, nameKey(target), firstPathOf(target, path), uses.length],
        fragments.length > 0 ? JSON.stringify(fragments) : null,
        JSON.stringify(places),
      );
    });
  }

  private statsOfFiles(): string {
    return [this.file, `${this.file}-wal`]
      .map(plainStatsOf)
      .map((stats) => `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`)
      .join();
  }

  private load(): void {
    const { db } = this;
    db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
      PRAGMA wal_autocheckpoint = 6000; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;
      PRAGMA cache_size = -4000`);
    // A query must be folded as the notes were, and folding depends on the version of Unicode.
    const unicode = process.versions.unicode ?? '';
    if (this.isNew) {
      db.transaction(() => {
        db.exec(SCHEMA);
        db.run('INSERT INTO state VALUES (?, ?, 0)', INDEX_FORMAT, unicode);
      });
    }
    if (!db.get('SELECT 1 FROM state WHERE format = ? AND unicode = ?', INDEX_FORMAT, unicode)) {
      throw new OtherFormat('The index has another format.');
    }
    db.exec('UPDATE state SET ready = 0');
    // The checkpoint that erases must not wait for a reader; it is tried again instead.
    db.exec('PRAGMA busy_timeout = 20');
    type Row = Omit<Stamp, 'settled'> & { path: string; settled: number; fault: string | null };
    const sql = `SELECT path, size, modified, changed, inode, settled, fault
      FROM files WHERE path > ? ORDER BY path LIMIT 1000`;
    for (let after: string | undefined = ''; after !== undefined;) {
      const rows: Row[] = db.all<Row>(sql, after);
      for (const { path, size, modified, changed, inode, settled, fault } of rows) {
        this.stamps.set(path, { size, modified, changed, inode, settled: settled === 1 });
        if (fault) this.faults.set(path, fault);
      }
      after = rows.at(-1)?.path;
    }
  }
}

export function discard(file: string): void {
  for (const suffix of ['', '-wal', '-shm', '-journal']) {
    fs.rmSync(file + suffix, { force: true, recursive: true });
  }
}

function stampColumns({ size, modified, changed, inode, settled }: Stamp): number[] {
  return [size, modified, changed, inode, Number(settled)];
}
