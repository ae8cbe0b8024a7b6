import fs from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { distance } from 'fastest-levenshtein';
import { foldName, isTextFile, lastPart } from '#markdown';
import { Access, type FolderIdentity, type FolderList, isRefused, type Key } from '#proposals';
import type { Layout } from '../layout';
import { statsOf } from '../read-file';
import type { NoteFiles } from './note-files';

const MAX_NEAR_NAMES = 3;
const FOLDERS_PER_TURN = 50;

export interface ListedFolder {
  path: string;
  /** At any depth. */
  notes: number;
}

/** The vault's directories, as folder rules need to know them. */
export class Folders {
  constructor(
    private readonly layout: Layout,
    private readonly notes: NoteFiles,
  ) {}

  /** The folder as it is on disk now. With `known`, only if it is still that directory. */
  existing(
    path: string,
    known?: FolderIdentity,
  ): { folder: string; identity: FolderIdentity } | undefined {
    const found = this.directoryAt(path);
    if (!found) return undefined;
    const { folder, stats } = found;
    const reference = statsOf(this.layout.own) ?? stats;
    if (isReplaced(known, stats, reference)) return undefined;
    // Where the system gives no creation time, Node reports the time of the last change for it.
    const root = statsOf(this.layout.root);
    const hasBirthtime = root?.birthtimeNs !== root?.ctimeNs;
    const identity = {
      inode: String(stats.ino),
      birthtimeNs: hasBirthtime ? String(stats.birthtimeNs) : undefined,
      referenceInode: String(reference.ino),
    };
    return { folder, identity };
  }

  /** The folders that restrict the key, and that are gone or are no longer the same directory. */
  missingFor(key: Key, access = new Access(key)): string[] {
    const rules = (key.rules ?? []).filter((rule) => !rule.changing && access.isRestrictedBy(rule));
    const reference = rules.length > 0 ? statsOf(this.layout.own) : undefined;
    const isMissing = ({ folder, identity }: (typeof rules)[number]): boolean => {
      const stats = this.directoryAt(folder)?.stats;
      return !stats || isReplaced(identity, stats, reference ?? stats);
    };
    return rules.filter(isMissing).map(({ folder }) => folder);
  }

  private directoryAt(path: string): { folder: string; stats: fs.BigIntStats } | undefined {
    const folder = this.notes.folder(path);
    if (isRefused(folder)) return undefined;
    const stats = statsOf(this.layout.note(folder));
    return stats?.isDirectory() ? { folder, stats } : undefined;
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
  async below(start: string, access: Access): Promise<ListedFolder[]> {
    let entered = 0;
    const visit = async (folder: string): Promise<{ notes: number; inner: ListedFolder[] }> => {
      if (++entered % FOLDERS_PER_TURN === 0) await nextTurn();
      const found = { notes: 0, inner: [] as ListedFolder[] };
      for (const entry of this.entriesIn(folder)) {
        const path = folder ? `${folder}/${entry.name}` : entry.name;
        if (entry.isFile() && isTextFile(path) && access.canSee(path)) found.notes += 1;
        if (!entry.isDirectory() || access.mostWithin(path) === 'hidden') continue;
        const { notes, inner } = await visit(path);
        if (inner.length === 0 && access.inFolder(path) === 'hidden') continue;
        found.notes += notes;
        found.inner = found.inner.concat({ path, notes }, inner);
      }
      return found;
    };
    const { inner } = await visit(start);
    return inner.sort((a, b) => (foldName(a.path) < foldName(b.path) ? -1 : 1));
  }

  near(path: string): string[] {
    return nearestFolders(
      path,
      this.all()
        .slice(1)
        .map((folder) => folder.path),
    );
  }

  /** A folder that cannot be listed counts as empty, and can still have a rule. */
  private entriesIn(folder: string): fs.Dirent[] {
    try {
      const entries = fs.readdirSync(this.layout.note(folder), { withFileTypes: true });
      return entries.filter(({ name }) => !name.startsWith('.'));
    } catch {
      return [];
    }
  }
}

/** If `reference` has another inode too, the whole vault was renumbered, and nothing can be told. */
function isReplaced(
  known: FolderIdentity | undefined,
  { ino, birthtimeNs }: fs.BigIntStats,
  reference: fs.BigIntStats,
): boolean {
  if (known?.referenceInode !== String(reference.ino)) return false;
  const birth = String(birthtimeNs);
  return known.inode !== String(ino) || (known.birthtimeNs ?? birth) !== birth;
}

/** Those of the folders whose path or last name is a few slips away from this one. */
export function nearestFolders(path: string, folders: readonly string[]): string[] {
  const wanted = foldName(path);
  const slips = Math.ceil(lastPart(wanted).length / 3);
  return folders
    .map((other) => ({ other, folded: foldName(other) }))
    .filter(({ folded }) => distance(lastPart(wanted), lastPart(folded)) <= slips)
    .sort((a, b) => distance(wanted, a.folded) - distance(wanted, b.folded))
    .slice(0, MAX_NEAR_NAMES)
    .map(({ other }) => other);
}
