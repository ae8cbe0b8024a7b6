import fs from 'node:fs';
import path from 'node:path';
import { foldName } from '#markdown';
import type { FolderChange } from '#proposals';
import { errorCode, type Layout, statsOf } from '#vault';
import { StorageFault } from '../disk/storage-fault';

/** Leaves room for a suffix within the 255 bytes that a name may have. */
const STEM_BYTES = 190;

/** Gives each file of one transaction a free place in the vault's trash. */
export class Trash {
  private readonly taken = new Set<string>();
  /** Each folder that is deleted, with its place in the trash. */
  private readonly folders: [path: string, place: string][];

  constructor(
    private readonly layout: Layout,
    folders: readonly FolderChange[] = [],
  ) {
    const deleted = folders.filter(({ newPath }) => newPath === null);
    this.folders = deleted.map((folder) => [`${folder.path}/`, `${this.reserve(folder.path)}/`]);
  }

  /** The files of a folder stay together, as they were. */
  reserveFor(note: string): string {
    const [folder, place] = this.folders.find(([folder]) => note.startsWith(folder)) ?? [];
    return folder ? place + note.slice(folder.length) : this.reserve(note);
  }

  private reserve(fileOrFolder: string): string {
    const trash = statsOf(this.layout.note('.trash'));
    if (trash && !trash.isDirectory()) {
      throw new StorageFault("the vault's .trash is a symlink or a file, not a folder");
    }
    const place = freePath(this.layout, `.trash/${path.basename(fileOrFolder)}`, '', this.taken);
    this.taken.add(foldName(place));
    return place;
  }
}

/** For a save that has no other place: beside its note, or failing that at the top of the vault. */
export function conflictPath(layout: Layout, note: string, now: number): string {
  const time = new Date(now).toISOString().slice(0, 19).replace('T', ' ').replaceAll(':', '');
  const wanted = isUnwritable(path.dirname(layout.note(note))) ? path.basename(note) : note;
  return freePath(layout, wanted, ` (conflict ${time})`);
}

function isUnwritable(folder: string): boolean {
  try {
    fs.accessSync(`${folder}/`, fs.constants.W_OK);
    return false;
  } catch (error) {
    // A missing folder is made again.
    return errorCode(error) !== 'ENOENT';
  }
}

function freePath(layout: Layout, wanted: string, suffix: string, taken?: Set<string>): string {
  const { dir, name, ext } = path.parse(wanted);
  const characters = [...name];
  while (Buffer.byteLength(characters.join('')) > STEM_BYTES) characters.pop();
  for (let count = 1; ; count += 1) {
    const number = count === 1 ? '' : ` ${count}`;
    const candidate = path.join(dir, characters.join('') + suffix + number + ext);
    if (!taken?.has(foldName(candidate)) && !statsOf(layout.note(candidate))) return candidate;
  }
}
