import { LRUCache } from 'lru-cache';
import { resolveLink } from '#markdown';
import {
  type Access,
  finish,
  isRefused,
  type LinkIndex,
  type Refused,
  type Work,
} from '#proposals';
import { statsOf } from '../read-file';
import type { Layout } from '../layout';
import { inSlices, runSlice } from '../slices';
import { versionOf, WORD_TABLES } from './corpus';
import { type Database, isFileFault, openDatabase } from './database';
import { FILTERING_VIEWS, HIDDEN_TABLE, markHidden } from './filtering-views';
import {
  linkIndexOf,
  NO_LINKS,
  notesNaming,
  notesWithBases,
  withHeadingsToRelink,
} from './link-index';
import { filesLinkingTo, filesNamedIn, linksOf, cachedFilesNamed } from './link-queries';
import { type ListArguments, listNotes, type NotesAnswer } from './list-notes';
import { arrivals, listTags, notesTagged, type Overview, overviewOf } from './listings';
import { nearNames } from './near-names';
import { textBatch } from './note-texts';
import { INDEX_FORMAT, indexFileOf } from './schema';
import { searchNotes, type SearchAnswer, type SearchArguments } from './search-notes';

/** Thrown by a query that must be complete, while the index is being built. */
export class IndexNotReady extends Error {}

type Answered<Answer> = Answer & { incomplete?: true };

interface Reading<Value> {
  value: Value;
  /** False while the index is being built. */
  ready: boolean;
}

/** Each filtered reader has a connection and a cache of its own. */
const MAX_FILTERED_READERS = 16;
const SLICED_SEARCH_TRIES = 3;
const NO_RESULTS: SearchAnswer = { results: [], total: 0 };

/**
 * Answers from the index that the worker keeps. A missing or damaged index counts as empty. Any
 * other fault in a query is a defect, and is thrown.
 */
export class IndexReader {
  private readonly file = indexFileOf(this.layout.stateDir);
  private open?: { db: Database; inode: bigint; since: number };
  private readonly filtered = new LRUCache<string, IndexReader>({
    max: MAX_FILTERED_READERS,
    dispose: (reader) => reader.close(),
  });

  readonly search = this.answering(
    (db, args: SearchArguments) => finish(searchNotes(db, args)),
    NO_RESULTS,
  );
  readonly texts = this.answering(textBatch, { notes: [] });
  readonly listTags = this.answering(listTags, { tags: [] });
  readonly links = this.answering(linksOf, { outgoing: [], backlinks: [] });

  readonly filesNamed = this.whenComplete(filesNamedIn);
  readonly filesLinkingTo = this.whenComplete(filesLinkingTo);
  readonly notesTagged = this.whenComplete(notesTagged);
  readonly notesNaming = this.whenComplete(notesNaming);
  readonly notesWithBases = this.whenComplete(notesWithBases);
  readonly withHeadingsToRelink = this.whenComplete(withHeadingsToRelink);
  readonly arrivals = this.whenComplete(arrivals);

  constructor(
    private readonly layout: Pick<Layout, 'root' | 'stateDir'>,
    /** Called when a query cannot be answered. There is no `fault` if the index is just missing. */
    private readonly onFailure: (fault?: unknown) => void,
    /** For a filtered reader: what it may show. It is asked anew for each query. */
    private readonly access?: () => Access,
  ) {}

  /**
   * A reader for which the files that `access` hides do not exist. An access that can change, as a
   * key's can, comes as a function, with a `name` under which its reader is kept.
   */
  within(access: Access | (() => Access), name = JSON.stringify(access)): IndexReader {
    const current = typeof access === 'function' ? access : (): Access => access;
    if (!current().hidesAny) return this;
    const reader = this.filtered.get(name) ?? new IndexReader(this.layout, this.onFailure, current);
    this.filtered.set(name, reader);
    return reader;
  }

  /**
   * Scores hold only for one set of notes, so it starts again if a note changes meanwhile. If notes
   * keep changing, it searches without a pause.
   */
  async searchInSlices(args: SearchArguments): Promise<Answered<SearchAnswer | Refused>> {
    for (let tries = 0; tries < SLICED_SEARCH_TRIES; tries++) {
      const slices = this.slices((db) => searchNotes(db, args), { mustNotChange: true });
      const reading = await inSlices(slices);
      if (reading) return answerOf(reading, NO_RESULTS);
    }
    return this.search(args);
  }

  async listNotes(args: ListArguments): Promise<Answered<NotesAnswer | Refused>> {
    // To half an index, good links look broken and linked notes look like orphans.
    const canTell = !args.links || this.isReady();
    const reading = canTell ? await inSlices(this.slices((db) => listNotes(db, args))) : undefined;
    return answerOf(reading, { notes: [], total: 0 });
  }

  async overview(): Promise<Answered<Overview>> {
    return answerOf(await inSlices(this.slices(overviewOf)), {
      notes: 0,
      folders: [],
      properties: [],
    });
  }

  /** Does a review's work on the index as far as that is built, or without one on an empty index. */
  *withLinks<Value>(
    work: (index: LinkIndex) => Work<Value>,
  ): Work<{ value: Value; incomplete?: true }> {
    let wasReady = false;
    const reading = yield* this.slices((db) => {
      wasReady = stateOf(db)?.ready === 1;
      return work(linkIndexOf(db, wasReady));
    });
    const value = reading ? reading.value : yield* work(NO_LINKS);
    const isComplete = reading && wasReady && (reading.ready || this.isReady());
    return isComplete ? { value } : { value, incomplete: true };
  }

  /** The file that a link in the note at `from` leads to. */
  resolve(target: string, from = ''): string | null {
    return this.read((db) => resolveLink(target, from, cachedFilesNamed(db)))?.value ?? null;
  }

  /** The files with that `nameKey`. None while the index is being built, which may lack some. */
  namesakes(key: string): string[] {
    const reading = this.read((db) => filesNamedIn(db, key));
    return reading?.ready ? reading.value : [];
  }

  nearNames(path: string): string[] {
    return this.read((db) => nearNames(db, path))?.value ?? [];
  }

  isReady(): boolean {
    return this.read(() => null)?.ready ?? false;
  }

  close(): void {
    const db = this.open?.db;
    this.open = undefined;
    db?.close();
    for (const reader of this.filtered.values()) reader.close();
  }

  /** Makes a method of a query. Without an index it gives `empty`. */
  private answering<Arguments, Answer extends object>(
    query: (db: Database, args: Arguments) => Answer,
    empty: NoInfer<Answer>,
  ): (args: Arguments) => Answered<Answer> {
    return (args) => {
      const reading = this.readForAnswer((db) => query(db, args));
      return answerOf(reading, empty);
    };
  }

  /** Like `read`, but not `ready` either while the worker reads many changed files in visible folders. */
  private readForAnswer<Value>(query: (db: Database) => Value): Reading<Value> | undefined {
    let isBehind = false;
    const reading = this.read((db) => {
      const folders = db.all<{ folder: string }>('SELECT folder FROM behind');
      isBehind = folders.some(({ folder }) => this.access?.().canSee(folder) ?? true);
      return query(db);
    });
    return reading && { ...reading, ready: reading.ready && !isBehind };
  }

  /** Each slice is a transaction of its own. The work starts again if the index is opened anew. */
  private *slices<Value>(
    query: (db: Database) => Work<Value>,
    { mustNotChange = false } = {},
  ): Work<Reading<Value> | undefined> {
    let running: { db: Database; version: string; work: Work<Value> } | undefined;
    for (let ready = true; ; yield) {
      const slice = this.readForAnswer((db) => {
        const version = mustNotChange ? versionOf(db) : '';
        if (running?.db !== db) running = { db, version, work: query(db) };
        return running.version === version ? runSlice(running.work) : undefined;
      });
      if (!slice?.value) return undefined;
      ready &&= slice.ready;
      if (slice.value.done) return { value: slice.value.value, ready };
    }
  }

  /** The method throws rather than give an incomplete answer, which would miss or misdirect a change. */
  private whenComplete<Arguments extends unknown[], Value>(
    query: (db: Database, ...args: Arguments) => Value,
  ): (...args: Arguments) => Value {
    return (...args) => {
      const result = this.read((db) => query(db, ...args));
      if (!result?.ready) throw new IndexNotReady('The index is not ready.');
      return result.value;
    };
  }

  /** One transaction, so that the statements of a query all see the same moment. */
  private read<Value>(query: (db: Database) => Value): Reading<Value> | undefined {
    let failure: unknown;
    let isOpen = false;
    try {
      const db = this.connection();
      const result = db?.transaction(() => {
        const state = stateOf(db);
        isOpen = true;
        if (state && this.access) markHidden(db, this.access());
        return state && { value: query(db), ready: state.ready === 1 };
      });
      if (result) return result;
    } catch (fault) {
      if (isOpen && !isFileFault(fault)) throw fault;
      failure = fault;
    }
    // The driver frees a closed connection only when it is collected, so not one for each call.
    if (this.open && Date.now() - this.open.since > 1000) this.close();
    this.onFailure(failure);
    return undefined;
  }

  /** While a file is held open no other can get its inode, so that tells a rebuilt index apart. */
  private connection(): Database | undefined {
    const inode = statsOf(this.file)?.ino;
    if (inode === undefined) return undefined;
    if (this.open?.inode !== inode) {
      this.close();
      const db = openDatabase(this.file, { readOnly: true });
      this.open = { db, inode, since: Date.now() };
      db.exec(`PRAGMA cache_size = -4000; PRAGMA temp_store = MEMORY; ${HIDDEN_TABLE}`);
      db.exec(WORD_TABLES);
      if (this.access) db.exec(FILTERING_VIEWS);
    }
    return this.open.db;
  }
}

function answerOf<Answer extends object>(
  reading: Reading<Answer> | undefined,
  empty: NoInfer<Answer>,
): Answered<Answer> {
  const { value, ready } = reading ?? { value: empty, ready: false };
  return ready || isRefused(value) ? value : { ...value, incomplete: true };
}

/** Undefined while the worker has yet to make the tables, or to replace another version's. */
function stateOf(db: Database): { ready: number } | undefined {
  if (!db.get(`SELECT 1 FROM sqlite_schema WHERE name = 'state'`)) return undefined;
  return db.get('SELECT ready FROM state WHERE format = ?', INDEX_FORMAT);
}
