import { createHash } from 'node:crypto';
import type fs from 'node:fs';
import { isTextFile } from '#markdown';
import type { NoteState, Notes, Refusal, Refused } from '#proposals';
import { readFile } from '../read-file';
import { type Location, Locator } from './locate';

export type NoteOnDisk =
  | Exclude<NoteState, { kind: 'present' }>
  | (Extract<NoteState, { kind: 'present' }> & { stats: fs.BigIntStats });

/** Reads notes from the disk, afresh on every call. */
export class NoteFiles implements Notes {
  private readonly locator: Locator;

  constructor(private readonly root: string) {
    this.locator = new Locator(root);
  }

  locate(path: string): Location {
    return this.locator.locate(path);
  }

  folder(path: string): string | Refused {
    return this.locator.folder(path);
  }

  note(path: string): NoteOnDisk {
    return this.find(path);
  }

  destination(newPath: string, source: string): NoteOnDisk {
    return this.find(newPath, source);
  }

  private find(path: string, vacated?: string): NoteOnDisk {
    try {
      return this.read(this.locator.locate(path, vacated));
    } catch (fault) {
      const { syscall, code } = fault as NodeJS.ErrnoException;
      if (!syscall) throw fault;
      const message = `${path} could not be read (${code}).`;
      const hint = "Check the file's permissions and its disk.";
      return { kind: 'unknown', path, error: { code: 'storageFailed', message, hint } };
    }
  }

  private read(location: Location): NoteOnDisk {
    if (location.kind !== 'file') return location;
    const { path } = location;
    const unreadable = (code: Refusal['code'], why: string): NoteOnDisk => ({
      kind: 'unreadable',
      path,
      error: { code, message: `${path} ${why}.` },
    });
    if (!isTextFile(path)) return unreadable('unsupportedFile', 'is an attachment, not a note');
    const reading = readFile(`${this.root}/${path}`);
    switch (reading.kind) {
      case 'text': {
        const { text, bytes, stats } = reading;
        return { kind: 'present', path, text, stats, version: digestOf(bytes) };
      }
      case 'missing':
        return { kind: 'absent', path };
      case 'notAFile':
        return unreadable('unsupportedFile', 'is not a regular file');
      case 'notUtf8':
        return unreadable('unsupportedFile', 'is not valid UTF-8, and editing it would lose bytes');
      case 'tooLarge':
        return unreadable('tooLarge', 'is larger than the limit of 5 MiB');
    }
  }
}

/** 128 bits of SHA-256. */
export function digestOf(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}
