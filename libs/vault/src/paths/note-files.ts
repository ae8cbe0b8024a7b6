import fs from 'node:fs';
import { isTextFile, parentOf } from '#markdown';
import { type Access, type FileStats, LIMITS, type NoteState, type Notes } from '#proposals';
import { digestOf, readBytes, readFile, statsOf, unlessMissing } from '../read-file';
import { type CachedLookup, type Location, Locator } from './locate';

export type NoteOnDisk =
  | Exclude<NoteState, { kind: 'present' }>
  | (Extract<NoteState, { kind: 'present' }> & { stats: fs.BigIntStats; bytes: Buffer });

/** Dot names, and those that no path can spell. */
export const UNLISTED_NAME = /^\.|[\\\p{Cc}]/u;

const UNREADABLE = {
  attachment: ['unsupportedFile', 'is an attachment, not a note'],
  notAFile: ['unsupportedFile', 'is not a regular file'],
  notUtf8: ['unsupportedFile', 'is not valid UTF-8, and editing it would lose bytes'],
  tooLarge: ['tooLarge', 'is larger than the limit of 5 MiB'],
} as const;

/** Reads notes and attachments from the disk, afresh on every call. */
export class NoteFiles extends Locator implements Notes {
  /**
   * The regular files at any depth of a folder, but no more than `max`; undefined if it is no
   * folder. It leaves out each `UNLISTED_NAME`, and what `access` hides.
   */
  filesIn(folder: string, max: number, access: Access): string[] | undefined {
    if (!statsOf(`${this.root}/${folder}`)?.isDirectory()) return undefined;
    const [files, folders]: [string[], string[]] = [[], [folder]];
    for (const each of folders) {
      if (files.length >= max) break;
      const entries = unlessMissing(() =>
        fs.readdirSync(`${this.root}/${each}`, { withFileTypes: true }),
      );
      for (const entry of entries ?? []) {
        if (UNLISTED_NAME.test(entry.name)) continue;
        const path = `${each}/${entry.name}`;
        if (entry.isDirectory() && access.mostWithin(path) !== 'hidden') folders.push(path);
        else if (entry.isFile() && access.canSee(path)) files.push(path);
      }
    }
    return files.slice(0, max);
  }

  /** When the file last changed, or if it is gone the nearest folder above it. */
  changedAt(path: string): number {
    const stats = statsOf(`${this.root}/${path}`);
    if (stats || path === '') return Number(stats?.mtimeMs ?? 0);
    return this.changedAt(parentOf(path));
  }

  note(path: string, lookup?: CachedLookup): NoteOnDisk {
    try {
      return this.read(this.locate(path, lookup), lookup?.withBytes);
    } catch (fault) {
      const { syscall, code } = fault as NodeJS.ErrnoException;
      if (!syscall) throw fault;
      const message = `${path} could not be read (${code}).`;
      const hint = "Check the file's permissions and its disk.";
      return { kind: 'unknown', path, error: { code: 'storageFailed', message, hint } };
    }
  }

  private read(location: Location, withBytes = false): NoteOnDisk {
    if (location.kind !== 'file') return location;
    const { path } = location;
    const file = `${this.root}/${path}`;
    const reading = isTextFile(path) ? readFile(file) : ({ kind: 'attachment' } as const);
    if (reading.kind === 'missing') return { kind: 'absent', path };
    if (reading.kind !== 'text') {
      const [code, words] = UNREADABLE[reading.kind];
      const error = { code, message: `${path} ${words}.` };
      const whole = withBytes ? readBytes(file, LIMITS.attachmentBytes) : undefined;
      const bytes = whole?.kind === 'bytes' ? whole.bytes : undefined;
      return { kind: 'unreadable', path, error, file: fileStatsOf(statsOf(file)), bytes };
    }
    const { bytes, stats } = reading;
    return {
      ...reading,
      kind: 'present',
      path,
      version: digestOf(bytes),
      file: fileStatsOf(stats),
    };
  }
}

function fileStatsOf(stats: fs.BigIntStats | undefined): FileStats | undefined {
  if (!stats?.isFile()) return undefined;
  return { size: Number(stats.size), modified: stats.mtime.toISOString() };
}
