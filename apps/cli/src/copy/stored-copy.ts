import fs from 'node:fs';
import path from 'node:path';
import { CLIENT_SETTINGS } from '#clients';
import { LIMITS } from '#proposals';
import { failure } from '../exit-codes';
import { CopyFolder } from './copy-folder';
import { copyPath, homeOfCopy } from './places';
import { type FileRecord, NO_STAMP, Records, sameStamp, stampOf } from './records';

/** It goes when the copy is deleted, and is another file when the copy is replaced. */
const MARKER = '.lettuce-copy';
const MARKER_TEXT =
  'This folder is a working copy of a vault. `lettuce run` keeps it up to date.\n';

/** One key's copy on disk, with its records. Only one process has it open at a time. */
export class StoredCopy {
  /** Files wait here on their way into the copy, and for a moment after leaving it. */
  readonly staging = path.join(this.home, 'staging');

  private constructor(
    readonly home: string,
    readonly folder: CopyFolder,
    readonly records: Records,
  ) {}

  /** Undefined if another process has it open. A run waits for one that is only tidying it. */
  static open(vault: string, label: string, purpose: 'run' | 'tidy'): StoredCopy | undefined {
    const home = homeOfCopy(vault, label);
    fs.mkdirSync(home, { recursive: true, mode: 0o700 });
    const wait = purpose === 'run';
    // This file says that the last process to open the copy was not a run.
    const tidying = path.join(home, 'tidying');
    let records: Records | undefined;
    do records = Records.open(recordsFile(home), { wait });
    while (!records && wait && fs.existsSync(tidying));
    if (!records) return undefined;
    const copy = new StoredCopy(home, new CopyFolder(copyPath(vault, label)), records);
    try {
      if (wait) fs.rmSync(tidying, { force: true });
      else fs.writeFileSync(tidying, '');
      fs.rmSync(copy.staging, { recursive: true, force: true });
      fs.mkdirSync(copy.staging);
      copy.settlePlans();
      return copy;
    } catch (fault) {
      records.close();
      throw fault;
    }
  }

  close(): void {
    this.records.close();
  }

  /** For plans whose outcome was not recorded, as after a kill: the files show it. */
  private settlePlans(): void {
    this.records.settlePlans(({ path: file, identity }) => {
      const stats = this.folder.stat(file);
      return (stats ? stampOf(stats) : NO_STAMP).identity === identity;
    });
  }

  /** Whether the command has left the file as it is recorded. */
  isUnchanged(record: FileRecord): boolean {
    const stats = this.folder.stat(record.path);
    return !!stats && sameStamp(stampOf(stats), record) && (!record.isNote || this.hasText(record));
  }

  hasText({ path: file, seen }: FileRecord): boolean {
    return this.folder.read(file, LIMITS.noteBytes)?.bytes.equals(Buffer.from(seen)) ?? false;
  }

  /** False if the folder is not the one that the records describe. */
  isIntact(): boolean {
    if (!fs.existsSync(recordsFile(this.home))) {
      const message = `The working copy was deleted, with all of ${this.home}. No deletion was proposed.`;
      throw failure('unusableFile', message, 'The next run makes a new one.');
    }
    const stats = this.folder.stat(MARKER);
    return !!stats && stampOf(stats).identity === this.records.fact('marker');
  }

  /** Takes the folder as it is now for the copy. True if it had the marker of another one. */
  adoptFolder(): boolean {
    const { folder, records } = this;
    const isReplaced = folder.stat(MARKER) !== undefined && !this.isIntact();
    if (!folder.within('', () => true)) {
      fs.rmSync(folder.root, { force: true });
      fs.mkdirSync(folder.root, { recursive: true, mode: 0o700 });
    }
    const marker = path.join(this.staging, MARKER);
    fs.writeFileSync(marker, MARKER_TEXT);
    const { identity } = stampOf(fs.statSync(marker));
    records.transaction(() => {
      // An attachment is known only by its stamp, which copying the folder has changed.
      for (const { path: file } of records.at('')) {
        const [stats, record] = [folder.stat(file), records.get(file)];
        if (record && !record.isNote && stats?.isFile() && stats.size === record.size)
          records.put({ ...record, ...stampOf(stats) });
      }
      records.setFact('marker', identity);
    });
    folder.at(MARKER, (name) => fs.renameSync(marker, name));
    return isReplaced;
  }

  /** Takes a file out of the command's reach, and says where it is kept. */
  setAside(file: string): string {
    const kept = path.join(this.home, 'set-aside', `${Date.now()}`, file);
    fs.mkdirSync(path.dirname(kept), { recursive: true });
    this.folder.at(file, (name) => fs.renameSync(name, kept));
    return kept;
  }
}

/** Whether the path is none of the vault's: the marker, or a client's settings. */
export function isLeftAlone(file: string): boolean {
  const [top = ''] = file.split('/', 1);
  return top === MARKER || CLIENT_SETTINGS.includes(top);
}

function recordsFile(home: string): string {
  return path.join(home, 'records.sqlite');
}
