// The command can plant a symlink in its copy at any moment, and this process is outside its walls.
// So each call first makes the file's folder the current one, and has the kernel say where that
// really is. It then uses bare names, with system calls that follow no link.
import fs from 'node:fs';
import { lastPart, parentOf } from '#markdown';

const READ_FLAGS = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK;
/** The codes that mean "no such folder or file here". */
const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'ENXIO']);

/** Reads and changes files below one folder, and never outside it. Paths are relative to it. */
export class CopyFolder {
  /** `root` is a real path. */
  constructor(readonly root: string) {}

  /**
   * Runs `use` with the folder as the current one. Undefined if it is not there, or is reached
   * through a symlink, or if `use` finds its file missing.
   */
  within<Result>(folder: string, use: () => Result): Result | undefined {
    const wanted = folder ? `${this.root}/${folder}` : this.root;
    const previous = unlessAbsent(() => process.cwd()) ?? '/';
    try {
      return unlessAbsent(() => {
        process.chdir(wanted);
        return process.cwd() === wanted ? use() : undefined;
      });
    } finally {
      unlessAbsent(() => process.chdir(previous));
    }
  }

  /** Like `within`, for the folder that holds `path`. `use` gets the file's bare name. */
  at<Result>(path: string, use: (name: string) => Result): Result | undefined {
    const name = lastPart(path);
    return ['', '.', '..'].includes(name)
      ? undefined
      : this.within(parentOf(path), () => use(name));
  }

  stat(path: string): fs.Stats | undefined {
    return this.at(path, (name) => fs.lstatSync(name, { throwIfNoEntry: false }));
  }

  /** A regular file's bytes, with its stats from before they were read. */
  read(path: string, maxBytes: number): { bytes: Buffer; stats: fs.Stats } | undefined {
    const descriptor = this.at(path, (name) => fs.openSync(name, READ_FLAGS));
    if (descriptor === undefined) return undefined;
    try {
      const stats = fs.fstatSync(descriptor);
      if (!stats.isFile() || stats.size > maxBytes) return undefined;
      return { bytes: fs.readFileSync(descriptor), stats };
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** False if something other than a folder is in the way. */
  makeFolder(folder: string): boolean {
    if (this.within(folder, () => true)) return true;
    if (folder === '' || !this.makeFolder(parentOf(folder))) return false;
    return this.at(folder, (name) => unlessTaken(() => fs.mkdirSync(name))) ?? false;
  }

  /** Gives a file from outside the copy this path too. False if the path is taken. */
  add(path: string, file: string): boolean {
    const link = (): boolean | undefined =>
      this.at(path, (name) => unlessTaken(() => fs.linkSync(file, name)));
    return link() ?? (this.makeFolder(parentOf(path)) && link() === true);
  }

  /** The paths of the folders directly in a folder. None if it cannot be read. */
  subfolders(folder: string): string[] {
    return this.entries(folder)
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => (folder ? `${folder}/${name}` : name));
  }

  /** Removes a folder that holds nothing but empty folders. */
  removeIfEmpty(folder: string): void {
    for (const each of this.subfolders(folder)) this.removeIfEmpty(each);
    orIfDenied(() => this.at(folder, (name) => unlessTaken(() => fs.rmdirSync(name))), false);
  }

  /** Removes a folder and all that is in it. `fs.rm` could be led outside by a symlink that appears meanwhile. */
  removeAll(folder: string): void {
    for (const entry of this.entries(folder)) {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) this.removeAll(path);
      else orIfDenied(() => this.at(path, fs.unlinkSync), undefined);
    }
    this.removeIfEmpty(folder);
  }

  private entries(folder: string): fs.Dirent[] {
    const list = (): fs.Dirent[] => fs.readdirSync('.', { withFileTypes: true });
    return orIfDenied(() => this.within(folder, list), undefined) ?? [];
  }
}

export function errorCode(fault: unknown): string {
  return (fault as NodeJS.ErrnoException).code ?? '';
}

export function unlessAbsent<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch (fault) {
    if (ABSENT.has(errorCode(fault))) return undefined;
    throw fault;
  }
}

/** The command may have taken away its own permission on a file or folder. */
export function orIfDenied<Result, Otherwise>(
  use: () => Result,
  otherwise: Otherwise,
): Result | Otherwise {
  try {
    return use();
  } catch (fault) {
    if (errorCode(fault) === 'EACCES') return otherwise;
    throw fault;
  }
}

function unlessTaken(change: () => void): boolean {
  try {
    change();
    return true;
  } catch (fault) {
    if (['EEXIST', 'ENOTEMPTY'].includes(errorCode(fault))) return false;
    throw fault;
  }
}
