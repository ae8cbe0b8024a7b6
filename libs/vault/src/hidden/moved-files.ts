import { ancestorsOf } from '#markdown';
import { type Access, FULL_ACCESS, type Key } from '#proposals';
import type { NoteFiles } from '../paths/note-files';
import type { HiddenFiles } from './hidden-files';
import { type Marks, readMarks } from './marks';

/** A new folder with more hidden files than this counts as holding no others. */
const FILES_TRIED = 100;

/** Recognises hidden files and folders that have moved since the worker last looked. One serves one view. */
export class MovedFiles {
  private readonly folders = new Map<string, boolean>();

  constructor(
    private readonly hidden: HiddenFiles,
    private readonly notes: NoteFiles,
    private readonly key: Key,
    private readonly access: Access,
  ) {}

  /** Give the marks of the very bytes that were read, if any were: the file may be swapped meanwhile. */
  hasFile(path: string, marks: Marks | undefined = this.marksAt(path)): boolean {
    // The caller has checked the path as it was given, which may lack the `.md` of a hidden note.
    if (!this.access.canSee(path)) return true;
    if (ancestorsOf(path).some((folder) => this.isMovedFolder(folder))) return true;
    return !!marks && this.hidden.fileOrigin(this.key, this.access, path, marks) !== undefined;
  }

  /** True also of a new folder that holds only such files. */
  hasFolder(folder: string): boolean {
    if ([...ancestorsOf(folder), folder].some((each) => this.isMovedFolder(each))) return true;
    if (this.hidden.isOpen(this.key, folder)) return false;
    const files = this.notes.filesIn(folder, FILES_TRIED, FULL_ACCESS) ?? [];
    return files.length > 0 && files.every((path) => this.hasFile(path));
  }

  private isMovedFolder(folder: string): boolean {
    const isMoved =
      this.folders.get(folder) ??
      this.hidden.folderOrigin(this.key, this.access, folder)?.access === 'hidden';
    this.folders.set(folder, isMoved);
    return isMoved;
  }

  private marksAt(path: string): Marks | undefined {
    return readMarks(`${this.notes.root}/${path}`);
  }
}
