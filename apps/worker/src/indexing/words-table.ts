import { posix } from 'node:path';
import { foldWords, proseOf, withoutNul, type Database } from '#vault';

interface Text {
  id: number;
  path: string;
  aliases: string;
  headings: string;
  text: string;
}

export function addWords(db: Database, note: Text): void {
  const { id, path, aliases, headings, text } = note;
  db.run('INSERT INTO texts VALUES (?, ?, ?, ?, ?)', id, path, aliases, headings, text);
  db.run(
    'INSERT INTO words (rowid, name, aliases, headings, body) VALUES (?, ?, ?, ?, ?)',
    id,
    ...columnsOf(note),
  );
}

/** FTS5 keeps no text of its own here, and has to be told which words a row had. Answers with them. */
export function deleteWords(db: Database, id: number): string[] {
  const note = db.get<Text>('SELECT * FROM texts WHERE id = ?', id);
  if (!note) throw new Error('The index has words without their text.');
  const columns = columnsOf(note);
  db.run(
    `INSERT INTO words (words, rowid, name, aliases, headings, body)
     VALUES ('delete', ?, ?, ?, ?, ?)`,
    id,
    ...columns,
  );
  db.run('DELETE FROM texts WHERE id = ?', id);
  db.run('DELETE FROM dead WHERE id = ?', id);
  return columns;
}

function columnsOf({ path, aliases, headings, text }: Text): string[] {
  return [posix.parse(path).name, aliases, headings, proseOf(path, withoutNul(text))].map(
    foldWords,
  );
}
