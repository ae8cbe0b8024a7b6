import fs from 'node:fs';
import { distance } from 'fastest-levenshtein';
import { foldName, isTextFile, lastPart } from '#markdown';
import {
  type Access,
  type FolderList,
  type FolderRule,
  isRefused,
  type Key,
  type Work,
} from '#proposals';
import { statsOf } from '../read-file';
import type { NoteFiles } from './note-files';

const MAX_NEAR_NAMES = 3;

export interface ListedFolder {
  path: string;
  /** At any depth. */
  notes: number;
}

/** The vault's directories, as folder rules need to know them. */
export class Folders {
  constructor(private readonly notes: NoteFiles) {}

  /** The folder's path as the disk spells it, if it exists. */
  existing(path: string): string | undefined {
    const folder = this.notes.folder(path);
    if (isRefused(folder)) return undefined;
    return statsOf(`${this.notes.root}/${folder}`)?.isDirectory() ? folder : undefined;
  }

  /** The key's rules whose folders are gone. */
  dormantRules({ rules = [] }: Key): FolderRule[] {
    return rules.filter(({ folder }) => this.existing(folder) === undefined);
  }

  all(): FolderList['folders'] {
    const folders = [{ path: '/', notes: 0 }];
    for (const folder of folders) {
      const prefix = folder.path === '/' ? '' : `${folder.path}/`;
      for (const entry of this.entriesIn(prefix)) {
        if (entry.isDirectory()) folders.push({ path: prefix + entry.name, notes: 0 });
        else if (entry.isFile() && isTextFile(entry.name)) folder.notes += 1;
      }
    }
    return folders;
  }

  /**
   * The folders below one, in path order. A folder that `access` closes is there only as the way to
   * an open one.
   */
  *below(folder: string, access: Access): Work<ListedFolder[]> {
    const { inner } = yield* this.visit(folder, access);
    return inner.sort((a, b) => (foldName(a.path) < foldName(b.path) ? -1 : 1));
  }

  private *visit(folder: string, access: Access): Work<{ notes: number; inner: ListedFolder[] }> {
    const found = { notes: 0, inner: [] as ListedFolder[] };
    for (const entry of this.entriesIn(folder)) {
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isFile() && isTextFile(path) && access.canSee(path)) found.notes += 1;
      if (!entry.isDirectory() || access.mostWithin(path) === 'hidden') continue;
      const { notes, inner } = yield* this.visit(path, access);
      if (inner.length === 0 && access.inFolder(path) === 'hidden') continue;
      found.notes += notes;
      found.inner = found.inner.concat({ path, notes }, inner);
    }
    yield;
    return found;
  }

  /** A folder that cannot be listed counts as empty, and can still have a rule. */
  private entriesIn(folder: string): fs.Dirent[] {
    try {
      const entries = fs.readdirSync(`${this.notes.root}/${folder}`, { withFileTypes: true });
      return entries.filter(({ name }) => !name.startsWith('.'));
    } catch {
      return [];
    }
  }
}

/** Those of the folders whose path or last name is a few typos away from this one. */
export function nearestFolders(path: string, folders: readonly ListedFolder[]): string[] {
  const wanted = foldName(path);
  const maxTypos = Math.ceil(lastPart(wanted).length / 3);
  return folders
    .map(({ path: other }) => ({ other, folded: foldName(other) }))
    .filter(({ folded }) => distance(lastPart(wanted), lastPart(folded)) <= maxTypos)
    .sort((a, b) => distance(wanted, a.folded) - distance(wanted, b.folded))
    .slice(0, MAX_NEAR_NAMES)
    .map(({ other }) => other);
}
