import { ancestorsOf, foldName, lastPart, parentOf, remembering } from '#markdown';
import { Access, type Key, type StillHidden } from '#proposals';
import { below, type Database, type Layout, type Marks, readMarks, statsOf } from '#vault';
import type { Baseline, HiddenStore } from './hidden-store';

export type MarkedFile = Marks & { path: string };
export type WholeVault = { files: MarkedFile[]; folders: string[] };
type Entry = Omit<StillHidden, 'kept'>;

interface Sources {
  layout: Layout;
  store: HiddenStore;
  /** The search index, which has every file's marks. */
  index: Database;
}

export const SELECT_FILES =
  'SELECT path, identity, digest, CAST(changed AS INT) AS changed FROM files';

/** One look at some files for one key: remembers the hidden ones, and finds those that have left. */
export class KeyCheck {
  /** Whether this check has found anything to be still hidden. */
  hasFound = false;
  private readonly store: HiddenStore;
  private stillHidden!: StillHidden[];
  private access!: Access;

  constructor(
    private readonly sources: Sources,
    private readonly key: Key,
    private readonly baseline: Baseline,
  ) {
    this.store = sources.store;
    this.readStillHidden();
  }

  checkFolders(folders: readonly string[]): void {
    const { store, key } = this;
    this.hide(
      folders.flatMap((path) => {
        const same = store.folderOrigin(key, this.access, path);
        return same ? { path, from: same.path, access: same.access } : [];
      }),
    );
    for (const folder of folders.filter((each) => this.isRestricted(each))) {
      const marks = readMarks(this.sources.layout.note(folder));
      if (marks) store.rememberIdentity(key, folder, marks, this.access.inFolder(folder));
    }
  }

  checkFiles(files: readonly MarkedFile[]): void {
    const { store, key, access } = this;
    // Hidden files are remembered first, since another file may be a copy of their newest text.
    const twins = files
      .filter(({ path }) => !access.canSee(path))
      .flatMap((file) => this.remember(file));
    const visible = [...files, ...twins].filter(({ path }) => access.canSee(path));
    const origins = visible.map((file) => store.fileOrigin(key, access, file.path, file));
    const moved = visible.flatMap((file, at) =>
      origins[at] ? { ...file, from: origins[at] } : [],
    );
    for (const { identity } of moved) store.closeFoldersOpenedBy(key, identity);
    this.hide(moved.map((file) => this.entryFor(file)));
    for (const file of visible.filter((each) => this.opensFolder(each))) {
      store.disclose(key, file.digest);
      for (const folder of ancestorsOf(file.path)) store.openFolder(key, folder, file.identity);
    }
    // A moved file is a hidden one now, and may have new text too.
    if (moved.length > 0) this.checkFiles(moved);
  }

  /** Hides each new folder that holds nothing but what is still hidden. Call it once all is read. */
  hideNewFolders(): void {
    const { store, key, access } = this;
    const isNew = remembering((folder) => {
      if (store.isOpen(key, folder)) return false;
      const [isInside, ...range] = below('path', folder);
      const files = this.sources.index.all<MarkedFile>(
        `${SELECT_FILES} WHERE ${isInside}`,
        ...range,
      );
      return files.length > 0 && !files.some((file) => this.opensFolder(file));
    });
    const folders = this.stillHidden.flatMap(({ path, from, access: level }) => {
      const isCovered = level !== 'hidden' || access.inFolder(parentOf(path)) === 'hidden';
      const folder = isCovered ? undefined : ancestorsOf(path).find(isNew);
      return folder ? { path: folder, from: parentOf(from) || from, access: level } : [];
    });
    this.hide(folders);
    this.checkFolders([...new Set(folders.map(({ path }) => path))]);
  }

  /** Goes through the whole vault after the key's rules have changed. A new key had none before. */
  followRules(before: Baseline | undefined, vault: WholeVault): void {
    const { files, folders } = vault;
    const { store, key } = this;
    const old = new Access({ mode: 'write', ...before, stillHidden: this.stillHidden });
    const hiddenByRule = this.baseline.rules?.filter(({ access }) => access === 'hidden') ?? [];
    const ruled = new Set(hiddenByRule.map(({ folder }) => foldName(folder)));
    // A new rule that hides such a folder replaces its entry.
    const replaced = this.stillHidden.flatMap(({ path }) =>
      ruled.has(foldName(path)) ? path : [],
    );
    this.unhide(replaced, old, vault);
    if (!before) for (const folder of folders) store.openFolder(key, folder);
    store.forgetLimitedFolders(key);
    this.checkFolders(folders);
    const newlyHidden = files.filter(({ path }) => old.canSee(path) && !this.access.canSee(path));
    for (const { digest } of newlyHidden) store.forgetIfDisclosed(key, digest);
    this.checkFiles(newlyHidden);
  }

  /** The person's "Show". */
  show(paths: readonly string[], vault: WholeVault): void {
    this.unhide(paths, this.access, vault);
    for (const folder of paths.flatMap(ancestorsOf)) this.store.openFolder(this.key, folder);
  }

  /** Ends the hiding of these paths, and discloses all that `old` restricted and nothing does now. */
  private unhide(paths: readonly string[], old: Access, { files, folders }: WholeVault): void {
    const { store, key } = this;
    for (const path of paths) store.removeStillHidden(key, path);
    this.readStillHidden();
    const { access } = this;
    const shown = files.filter(({ path }) => !old.canSee(path) && access.canSee(path));
    const opened = folders.filter(
      (folder) =>
        access.inFolder(folder) !== 'hidden' && access.inFolder(folder) !== old.inFolder(folder),
    );
    for (const mark of shown.flatMap(({ identity, digest }) => [identity, digest]))
      store.disclose(key, mark);
    store.disclosePaths(key, [...shown.map(({ path }) => path), ...opened]);
    for (const folder of opened) store.openFolder(key, folder);
  }

  /** Remembers a hidden file. If its text is new, gives the other files that have that text. */
  private remember(file: MarkedFile): MarkedFile[] {
    const { store, key } = this;
    const { path, digest, changed } = file;
    store.rememberIdentity(key, path, file, 'hidden');
    const since = Math.max(changed, this.baseline.since);
    const isNew = store.rememberMark(key, path, digest ?? nameMark(path), since);
    const sql = `${SELECT_FILES} WHERE digest = ? AND path != ?`;
    return isNew ? this.sources.index.all<MarkedFile>(sql, digest, path) : [];
  }

  /**
   * Whether the file keeps a new folder from being hidden. The copy of a hidden file that is too
   * trivial for a digest is not hidden for itself, but does not count.
   */
  private opensFolder({ path, digest }: MarkedFile): boolean {
    if (!this.access.canSee(path)) return false;
    return digest !== null || !this.store.remembered(this.key, nameMark(path));
  }

  /** A folder that was still hidden, and comes back with a hidden file, is hidden whole again. */
  private entryFor({ path, from }: { path: string; from: string }): Entry {
    const { store, key } = this;
    const wasHidden = (folder: string): boolean =>
      !!store.remembered(key, pathMark(folder)) && !store.isOpen(key, folder);
    const folder = ancestorsOf(path).find(wasHidden);
    return { path: folder ?? path, from: (folder && parentOf(from)) || from, access: 'hidden' };
  }

  /** A hidden folder with an open one inside is not remembered as a whole, but its files are. */
  private isRestricted(folder: string): boolean {
    const { access } = this;
    const level = access.inFolder(folder);
    if (level === 'hidden') return access.mostWithin(folder) === 'hidden';
    return access.isRestrictedBy({ folder, access: level });
  }

  /** The entry of a hidden folder replaces the entries of the paths in it. */
  private hide(entries: readonly Entry[]): void {
    if (entries.length === 0) return;
    const { store, key } = this;
    const hidden = new Set(
      entries.flatMap(({ path, access }) => (access === 'hidden' ? path : [])),
    );
    const isInside = (path: string): boolean => ancestorsOf(path).some((each) => hidden.has(each));
    for (const { path, kept } of this.stillHidden) {
      if (!kept && isInside(path)) store.removeStillHidden(key, path);
    }
    for (const entry of entries.filter(({ path }) => !isInside(path))) {
      store.addStillHidden(key, entry);
      const isFolder = statsOf(this.sources.layout.note(entry.path))?.isDirectory();
      if (isFolder && hidden.has(entry.path))
        store.rememberMark(key, entry.path, pathMark(entry.path), 0);
    }
    this.hasFound = true;
    this.readStillHidden();
  }

  private readStillHidden(): void {
    // While `/` hides everything, files are still followed as they will be once it is shown.
    this.stillHidden = this.store.stillHidden(this.key).filter(({ path }) => path !== '/');
    this.access = new Access({ ...this.baseline, stillHidden: this.stillHidden });
  }
}

/** Stands in for the digest of a hidden file whose text is too trivial to have one. */
function nameMark(path: string): string {
  return `name ${lastPart(path)}`;
}

/** Remembers that a folder at this path was once still hidden. */
function pathMark(folder: string): string {
  return `path ${folder}`;
}
