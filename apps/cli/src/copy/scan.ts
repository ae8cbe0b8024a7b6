import fs from 'node:fs';
import { ancestorsOf, lastPart, parentOf, remembering } from '#markdown';
import { orIfDenied } from './copy-folder';
import { type Entry, sameStamp, type Stamp, stampOf } from './records';
import { isRepository } from './repositories';
import { isLeftAlone, type StoredCopy } from './stored-copy';

export interface FoundFile extends Stamp {
  path: string;
}

/** How a copy differs from its records. */
export interface Differences {
  /** With the entry that is recorded at its path, if there is one. */
  changed: (FoundFile & { entry?: Entry })[];
  gone: Entry[];
  /** Without their closing slashes. */
  goneFolders: string[];
  /** What can never be proposed, with the reason. */
  obstacles: Map<string, string>;
}

/**
 * Compares what is at and below the paths with the records. A note that is named is compared by its
 * text, and any other file by its stamp. `onFolder` is called in each folder before it is listed.
 */
export function scan(
  copy: StoredCopy,
  named: ReadonlySet<string>,
  onFolder: (folder: string) => void = () => {},
): Differences {
  const starts = named.has('')
    ? ['']
    : [...named].filter((path) => !ancestorsOf(path).some((folder) => named.has(folder)));
  const { found, obstacles } = walk(copy, starts, onFolder);
  const differences: Differences = { changed: [], gone: [], goneFolders: [], obstacles };
  const { records } = copy;
  records.transaction(() => {
    for (const entry of starts.flatMap((start) => records.at(start))) {
      const { path } = entry;
      const stamp = found.get(path);
      found.delete(path);
      if (stamp === undefined) {
        if (path.endsWith('/')) differences.goneFolders.push(path.slice(0, -1));
        else differences.gone.push(entry);
      } else if (stamp && !isAsRecorded(copy, entry, stamp, named.has(path))) {
        differences.changed.push({ path, ...stamp, entry });
      }
    }
  });
  for (const [path, stamp] of found) if (stamp) differences.changed.push({ path, ...stamp });
  return differences;
}

/** A note that was only touched, or written again with the same text, gets its new stamp recorded. */
function isAsRecorded(copy: StoredCopy, entry: Entry, stamp: Stamp, isNamed: boolean): boolean {
  const hasStamp = sameStamp(entry, stamp);
  if (hasStamp && !isNamed) return true;
  const record = copy.records.get(entry.path);
  if (record && stamp.size === 0 && !hasStamp && sameStamp(entry, { ...stamp, size: entry.size })) {
    // Emptying a file changes its time. This one never reached the disk before a power cut.
    copy.records.put({ ...record, ...stamp, seen: '', version: '' });
    return true;
  }
  if (!record?.isNote) return hasStamp;
  if (stamp.size !== entry.size || !orIfDenied(() => copy.hasText(record), false)) return false;
  if (!hasStamp) copy.records.put({ ...record, ...stamp });
  return true;
}

/** `found` has null for a folder. */
function walk(
  { folder: copy }: StoredCopy,
  starts: string[],
  onFolder: (folder: string) => void,
): { found: Map<string, Stamp | null>; obstacles: Map<string, string> } {
  const found = new Map<string, Stamp | null>();
  const obstacles = new Map<string, string>();
  const folders: string[] = starts.filter((start) => start === '');
  const look = (path: string, name: string): void => {
    if (isLeftAlone(path)) return;
    const stats = fs.lstatSync(name, { throwIfNoEntry: false });
    const why = obstacleIn(name, stats);
    if (why) obstacles.set(path, why);
    else if (stats?.isFile()) found.set(path, stampOf(stats));
    else if (stats) folders.push(path);
  };
  const inFolder = (folder: string, use: () => void): void => {
    if (orIfDenied(() => void copy.within(folder, use), true)) {
      obstacles.set(folder, 'It is a folder that cannot be read.');
    }
  };

  // Where the disk ignores letter case, only the folder's listing tells how a name is spelled.
  const namesIn = remembering(() => new Set(fs.readdirSync('.')));
  for (const path of starts.filter((start) => start !== '')) {
    const [folder, name] = [parentOf(path), lastPart(path)];
    inFolder(folder, () => namesIn(folder).has(name) && look(path, name));
  }
  for (const folder of folders) {
    if (folder) found.set(`${folder}/`, null);
    inFolder(folder, () => {
      onFolder(folder);
      for (const name of fs.readdirSync('.')) look(folder ? `${folder}/${name}` : name, name);
    });
  }
  return { found, obstacles };
}

function obstacleIn(name: string, stats: fs.Stats | undefined): string | undefined {
  if (!stats) return name.includes('\ufffd') ? 'Its name is not UTF-8.' : undefined;
  if (isRepository(name) && stats.isDirectory())
    return 'It is a repository, and is deleted once a note is hidden, deleted or rejected.';
  if (name.startsWith('.')) return 'Its name starts with a dot.';
  if (stats.isSymbolicLink()) return 'It is a symlink.';
  return stats.isFile() || stats.isDirectory() ? undefined : 'It is not a regular file.';
}
