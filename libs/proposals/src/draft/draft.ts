import { ancestorsOf, foldName, isWithin } from '#markdown';
import type { VaultFacts } from '../facts';
import { forbiddenBelow } from '../forbidden';
import { LIMITS } from '../limits';
import type { Lookup, NoteState } from '../note-state';
import type { FolderChange, Job, RepeatableArgs } from '../proposal';
import { type Refused, refuse } from '../refusal';
import type { Inspection } from '../staleness';
import { type DraftFile, History, newFile, pathOf } from './history';

/** What is at a path of a draft: one of its files, or what the disk says is there. */
export type Found =
  | { kind: 'file'; path: string; file: DraftFile; error?: Refused['error'] }
  | Exclude<NoteState, { kind: 'present' }>;

/** Steps may go over the same texts again and again, but not for ever. */
const MAX_CHARACTERS_READ = 4 * LIMITS.changesetBytes;

/** The vault as some calls would leave it. Only the files that they touch are in memory. */
export class Draft {
  /** In the order in which they were first touched. */
  readonly files = new Set<DraftFile>();
  readonly history: History;
  folders: FolderChange[] = [];
  /** The files of a pending proposal that the disk no longer has as their `origin` says. */
  readonly stale = new Map<DraftFile, Inspection>();
  readonly jobs: Job[] = [];
  /** A sentence on each note that a job had to leave as it is. */
  readonly leftOut: string[] = [];
  /** The position of the running step of `apply_changes`. */
  step = 0;
  /** The files that are not deleted, by their folded paths. Several may differ only in letter case. */
  private readonly current = new Map<string, DraftFile[]>();
  /** By their folded paths: how the folders that files have arrived in are spelled. */
  private readonly spellings = new Map<string, string>();
  /** The paths on disk that files or folders have left. */
  readonly vacated = new Set<string>();
  /** What each file would add to the changeset, and the sum of those. */
  private readonly sizes = new Map<DraftFile, number>();
  private bytes = 0;
  private charactersRead = 0;

  constructor(readonly vault: VaultFacts) {
    this.history = new History(vault);
  }

  find(given: string, lookup: Omit<Lookup, 'vacated'> = {}): Found {
    const found = this.vault.files.note(given, { ...lookup, vacated: this.vacated });
    if (found.kind === 'notAllowed') return found;
    const here = this.current.get(foldName(found.path)) ?? [];
    if (found.kind !== 'absent') {
      const file = here.find((each) => pathOf(each) === found.path);
      return file ? foundIn(file) : fromDisk(found);
    }
    // The disk adds ".md" to a name that it does not know, such as that of a moved attachment.
    const bare = /\.md$/i.test(given) ? undefined : foldName(found.path.replace(/\.md$/, ''));
    const file = (bare === undefined ? undefined : this.current.get(bare)?.[0]) ?? here[0];
    if (file) return foundIn(file);
    const path = this.respelled(found.path);
    const blocked = ancestorsOf(path).find((folder) => this.current.has(foldName(folder)));
    if (blocked === undefined && !this.spellings.has(foldName(path))) return { ...found, path };
    const message = blocked ? `${blocked} is no folder.` : `${path} is a folder, not a note.`;
    return { kind: 'occupied', path, error: { code: 'invalidPath', message } };
  }

  /** Like `find`, for a path that a step changes, or moves a file to. */
  findToChange(given: string, lookup?: Omit<Lookup, 'vacated'>): Found {
    const found = this.find(given, lookup);
    if (found.kind === 'notAllowed') return found;
    const forbidden = forbiddenBelow('propose', this.vault.access.at(found.path), found.path);
    return forbidden ? { kind: 'notAllowed', path: found.path, ...forbidden } : found;
  }

  /** A folder's path as it is spelled in the draft, as far as it exists. */
  findFolder(given: string): string | Refused {
    const folder = this.vault.files.folder(given, this.vacated);
    return typeof folder === 'string' ? this.respelled(`${folder}/`).slice(0, -1) : folder;
  }

  /** The paths of the files at any depth of a folder, but no more than one past the limit. */
  pathsIn(folder: string): string[] {
    const onDisk = this.vault.files.filesIn(folder, LIMITS.changesetFiles + 1) ?? [];
    const prefix = `${folder}/`;
    const inDraft = this.pathsWhere((_file, path) => path.startsWith(prefix));
    return [...new Set([...onDisk.filter((path) => !this.vacated.has(path)), ...inDraft])].sort();
  }

  /** Where the touched files that pass the test are now. */
  pathsWhere(test: (file: DraftFile, path: string) => boolean): string[] {
    const paths: string[] = [];
    for (const file of this.files) {
      const path = pathOf(file);
      if (path !== null && test(file, path)) paths.push(path);
    }
    return paths;
  }

  /** Brings the links in the file's text up to date, and gives that text. Null for an attachment. */
  relink(file: DraftFile): string | null {
    if (file.text === null) return null;
    this.charactersRead += file.text.length;
    const text = this.history.relinked(file, file.text);
    const { unedited } = file;
    if (unedited) {
      file.unedited =
        (unedited === file.text ? text : this.history.relinked(file, unedited)) ?? unedited;
    }
    file.isSkipped ||= text === undefined;
    file.textTime = this.history.now;
    this.setText(file, text ?? file.text);
    return file.text;
  }

  /** Makes the file one of the draft's own, if it is not yet. */
  touch(file: DraftFile): void {
    if (this.files.has(file)) return;
    this.files.add(file);
    this.enter(file);
  }

  edit(file: DraftFile, text: string, args?: RepeatableArgs): void {
    this.touch(file);
    this.setText(file, text);
    Object.assign(file, {
      textTime: this.history.now,
      edits: file.edits + 1,
      args,
      tags: undefined,
    });
  }

  /** Gives an attachment new bytes. */
  setBytes(file: DraftFile, bytes: DraftFile['bytes']): void {
    this.touch(file);
    Object.assign(file, { bytes, edits: file.edits + 1 });
    this.measure(file);
  }

  /** Advances the history's time. The files that are placed before the next tick move together. */
  tick(): void {
    this.history.now += 1;
  }

  /** A note that was deleted here comes back with the new text: the net effect is an edit. */
  create(path: string, text: string): DraftFile {
    const revived = this.revivedAt(path);
    const file = revived ?? newFile();
    revived?.places.pop();
    this.place(file, path);
    this.relink(file);
    this.edit(file, text);
    return file;
  }

  /** The deleted note that `create` would bring back at this path. */
  revivedAt(path: string): DraftFile | undefined {
    const deleted = this.deletedAt(path);
    return deleted && !deleted.redirect && deleted.text !== null ? deleted : undefined;
  }

  /** Gives a file a path, or with null takes it out of the vault. */
  place(file: DraftFile, path: string | null): void {
    const old = pathOf(file);
    if (old !== null) {
      const twins = this.current.get(foldName(old))?.filter((other) => other !== file) ?? [];
      if (twins.length > 0) this.current.set(foldName(old), twins);
      else this.current.delete(foldName(old));
    }
    if (file.origin) this.vacated.add(file.origin.path);
    file.places.push({ time: this.history.now, path });
    if (this.files.has(file)) this.enter(file);
    else this.touch(file);
  }

  /** Frees a folder's name, so that it can be given again in other letter case. */
  vacateFolder(folder: string): void {
    this.vacated.add(folder);
    for (const [folded, spelled] of this.spellings) {
      if (isWithin(spelled, folder)) this.spellings.delete(folded);
    }
  }

  /** Records that a folder has moved, in terms of the folders on disk. */
  moveFolder(folder: string, newPath: string | null): void {
    const moved = (path: string): string | null => newPath && newPath + path.slice(folder.length);
    // The folder may be made up of one on disk, and of parts of others that have moved to it.
    const parts = this.folders.flatMap((each) =>
      each.newPath && isWithin(folder, each.newPath)
        ? each.path + folder.slice(each.newPath.length)
        : [],
    );
    if (!this.folders.some((each) => isWithin(folder, each.path))) parts.push(folder);
    this.folders = this.folders.map((each) =>
      each.newPath && isWithin(each.newPath, folder)
        ? { ...each, newPath: moved(each.newPath) }
        : each,
    );
    for (const path of parts) {
      const isNew = !this.folders.some((each) => each.path === path);
      if (isNew && this.vault.files.filesIn(path, 0)) this.folders.push({ path, newPath });
    }
  }

  /** The deleted file that was last at this path. */
  deletedAt(path: string): DraftFile | undefined {
    return this.history.filesOnceAt(path).findLast((file) => {
      return pathOf(file) === null && file.places.findLast((place) => place.path)?.path === path;
    });
  }

  /** Call it as the draft grows, so that an oversized changeset is refused early. */
  checkLimits(): Refused | undefined {
    if (this.files.size > LIMITS.changesetFiles) return tooLarge('10,000 files');
    if (this.bytes > LIMITS.changesetBytes) return tooLarge('64 MiB');
    if (this.charactersRead > MAX_CHARACTERS_READ)
      return tooLarge('256 MiB of text read by its steps');
    return undefined;
  }

  private enter(file: DraftFile): void {
    this.history.track(file);
    this.measure(file);
    const path = pathOf(file);
    if (path === null) return;
    this.current.set(foldName(path), [...(this.current.get(foldName(path)) ?? []), file]);
    for (const folder of ancestorsOf(path)) this.spellings.set(foldName(folder), folder);
  }

  private setText(file: DraftFile, text: string): void {
    if (text === file.text) return;
    file.text = text;
    if (this.files.has(file)) this.measure(file);
  }

  private measure(file: DraftFile): void {
    const content = file.text ?? file.bytes?.after;
    if (content === undefined) return;
    const after = pathOf(file) === null ? 0 : Buffer.byteLength(content);
    const size = (file.origin?.file.size ?? 0) + after;
    this.bytes += size - (this.sizes.get(file) ?? 0);
    this.sizes.set(file, size);
  }

  private respelled(path: string): string {
    const known = ancestorsOf(path).findLast((folder) => this.spellings.has(foldName(folder)));
    return known ? this.spellings.get(foldName(known)) + path.slice(known.length) : path;
  }
}

export function tooLarge(limit: string): Refused {
  const message = `The changeset would pass the limit of ${limit}.`;
  return refuse('tooLarge', message, 'Split the job into several proposals.');
}

function foundIn(file: DraftFile): Found {
  const path = pathOf(file) as string;
  if (file.text !== null) return { kind: 'file', path, file };
  const message = `${path} is an attachment, not a note.`;
  return { kind: 'file', path, file, error: { code: 'unsupportedFile', message } };
}

/** The file joins the draft only once a step touches it. */
function fromDisk(found: NoteState): Found {
  if (found.kind === 'absent' || !found.file) return found as Found;
  const { path, file } = found;
  const [text, version] = found.kind === 'present' ? [found.text, found.version] : [null];
  return {
    kind: 'file',
    path,
    file: newFile({ path, text, version, file }),
    error: 'error' in found ? found.error : undefined,
  };
}
