// A listing's filters, for files that are not in the index.
import { describeNote, foldName, foldTag, isWithin, readFrontmatter } from '#markdown';
import type { Work } from '#proposals';
import { type Database, openDatabase } from '../search/database';
import { type Filter, joinConditions } from '../search/filter';
import {
  addProperties,
  type Condition,
  conditionOn,
  propertiesOf,
  type Resolve,
} from '../search/properties';
import { PROPERTIES_TABLE } from '../search/schema';

interface File {
  path: string;
  text?: string;
}

const tagsByFile = new WeakMap<File, string[]>();
const propertiesByFile = new WeakMap<File, Record<string, unknown>>();
/** Holds one note's properties for a moment, so that they meet the same SQL as the index's do. */
let scratch: Database | undefined;

/** The folder may exist only in a proposal, so its spelling is not that of the disk. */
export function* filterFiles<Each extends File>(
  files: readonly Each[],
  { folder, tag }: Filter,
): Work<Each[]> {
  const [inFolder, withTag] = [foldName(folder ?? ''), foldTag(tag ?? '').replace(/\/$/, '')];
  const passed: Each[] = [];
  for (const file of files) {
    if (folder && !isWithin(foldName(file.path), inFolder)) continue;
    if (!tag || tagsOf(file).some((each) => isWithin(each, withTag))) passed.push(file);
    if (tag) yield;
  }
  return passed;
}

/** Undefined if the file fails a condition, and else those of `fields` that it has. */
export function propertiesIfMatching(
  file: File,
  { where = [], fields = [] }: { where?: Condition[]; fields?: string[] },
  resolve: Resolve,
): Record<string, unknown> | undefined {
  if (where.length + fields.length === 0) return {};
  const db = (scratch ??= openScratch());
  db.exec('BEGIN');
  try {
    db.run('INSERT INTO files VALUES (1, ?)', file.path);
    addProperties(db, 1, frontmatterOf(file));
    const clauses = where.map((condition) => conditionOn(db, condition, resolve));
    const [sql, ...values] = joinConditions(clauses);
    const matches = db.get(`SELECT 1 FROM files WHERE true ${sql}`, ...values);
    return matches ? propertiesOf(db, 1, fields).properties : undefined;
  } finally {
    db.exec('ROLLBACK');
  }
}

function openScratch(): Database {
  const db = openDatabase(':memory:', { readOnly: false });
  db.exec(`CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT); ${PROPERTIES_TABLE}`);
  return db;
}

function tagsOf(file: File): string[] {
  const tags = tagsByFile.get(file) ?? describeNote(file.text ?? '', file.path).tags.map(foldTag);
  tagsByFile.set(file, tags);
  return tags;
}

function frontmatterOf(file: File): Record<string, unknown> {
  const values = propertiesByFile.get(file) ?? readFrontmatter(file.text ?? '').values ?? {};
  propertiesByFile.set(file, values);
  return values;
}
