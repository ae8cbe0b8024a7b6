// The index's file and its tables.
import path from 'node:path';

/** Raise it when the schema, or what is parsed or folded into it, changes. */
export const INDEX_FORMAT = 7;

/** A row for each item of a property's value. `target` is that of an item which is a link. */
export const PROPERTIES_TABLE = `CREATE TABLE properties (
  file INT, key TEXT, position INT, text TEXT, sort_text TEXT, number REAL, time REAL, target TEXT,
  name TEXT, json TEXT,
  PRIMARY KEY (file, key, position)
) WITHOUT ROWID`;

/**
 * A file gets a new id whenever its text changes, and no id is used twice.
 * `identity` and `digest` are a file's marks, by which a hidden one is known at another path.
 * `behind` lists the folders in which a large outside change is still being read.
 *
 * `links` has a row for each target in a file; the target is empty for links within the note. Its
 * `places` are the JSON of the first links' lines and fragments, and `fragments` that of all the
 * distinct fragments.
 * `mentions` has the files that a note uses without a link, which are no orphans.
 */
export const SCHEMA = `
  CREATE TABLE state (format INT, unicode TEXT, ready INT);
  CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,
    folded_path TEXT NOT NULL,
    sort_path TEXT NOT NULL,
    name_key TEXT NOT NULL,
    is_note INT NOT NULL,
    size INT NOT NULL,
    modified REAL NOT NULL,
    changed REAL NOT NULL,
    inode REAL NOT NULL,
    settled INT NOT NULL,
    fault TEXT,
    arrived REAL NOT NULL,
    identity TEXT,
    digest TEXT
  );
  CREATE INDEX files_by_digest ON files (digest);
  CREATE INDEX notes_by_folder ON files (sort_path, path) WHERE is_note;
  CREATE TABLE links (
    file INT, position INT, target TEXT NOT NULL, name_key TEXT NOT NULL,
    first_path TEXT, uses INT NOT NULL, fragments TEXT, places TEXT NOT NULL,
    PRIMARY KEY (file, position)
  ) WITHOUT ROWID;
  CREATE TABLE mentions (
    file INT, target TEXT, name_key TEXT NOT NULL, PRIMARY KEY (file, target)
  ) WITHOUT ROWID;
  CREATE TABLE anchors (file INTEGER PRIMARY KEY, json TEXT NOT NULL);
  ${PROPERTIES_TABLE};
  CREATE TABLE tags (
    file INT, folded TEXT, tag TEXT NOT NULL, PRIMARY KEY (file, folded)
  ) WITHOUT ROWID;
  CREATE INDEX tags_by_name ON tags (folded, tag);
  CREATE TABLE texts (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL, aliases TEXT NOT NULL, headings TEXT NOT NULL, text TEXT NOT NULL
  );
  CREATE TABLE behind (folder TEXT NOT NULL);
  CREATE VIRTUAL TABLE words USING fts5(
    name, aliases, headings, body, content = '', contentless_delete = 1, tokenize = 'ascii'
  );
  INSERT INTO words (words, rank) VALUES ('deletemerge', 0), ('automerge', 0), ('crisismerge', 512);
`;

/** For when the first build is done. Until then these would only cost it time. */
export const DEFERRED_INDEXES = `
  CREATE INDEX IF NOT EXISTS files_by_name ON files (name_key, folded_path);
  CREATE INDEX IF NOT EXISTS note_sizes ON files (size) WHERE is_note;
  CREATE INDEX IF NOT EXISTS unreadable_files ON files (is_note) WHERE fault IS NOT NULL;
  CREATE INDEX IF NOT EXISTS links_by_name ON links (name_key, first_path);
  CREATE INDEX IF NOT EXISTS mentions_by_name ON mentions (name_key);
  CREATE INDEX IF NOT EXISTS property_names ON properties (key, name) WHERE position = 0;
  INSERT INTO words (words, rank) VALUES ('automerge', 8);
`;

export function indexFileOf(stateDir: string): string {
  return path.join(stateDir, 'index.sqlite');
}
