import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

/**
 * For each note: `settled`, the tags that the person has answered, and `open`, the `tags` last
 * proposed with the note's `version` at the time. Kept by path, as an id ends with a re-issue.
 */
export function openMemory(file) {
  const notes = new Map(existsSync(file) ? read(file) : []);
  return {
    get: (path) => notes.get(path) ?? { settled: [] },
    paths: () => [...notes.keys()],
    set(path, entry) {
      notes.set(path, entry);
      writeFileSync(`${file}.new`, JSON.stringify(Object.fromEntries(notes), null, 2));
      renameSync(`${file}.new`, file);
    },
  };
}

function read(file) {
  try {
    return Object.entries(JSON.parse(readFileSync(file, 'utf8')));
  } catch (cause) {
    throw new Error(`Cannot read the memory in ${file}: ${cause.message}`, { cause });
  }
}
