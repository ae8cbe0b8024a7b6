import fs from 'node:fs';
import { LRUCache } from 'lru-cache';
import { digestOf, READ_FLAGS, readBytes, statsOf } from '#vault';
import { attributesOf } from '../disk/attributes';
import type { ConflictCopies } from './conflict-copies';
import type { Staging } from './staging';

const CHECKED_AT_ONCE = 24;

interface DeletedFile {
  note: string;
  /** Its path in the trash, if the note was deleted. */
  trashed?: string;
  /** Of the content that is known to be safe. */
  digest: string;
  /** Its size and time when it last had that content. */
  stamp?: string;
  /** The conflict copy that has that content, if one was made. */
  copy?: string;
}

/**
 * The last files that were a note, and have since lost every name but one in the trash. Most are
 * stand-ins. A program that opened one can still write into it, so the worker keeps it open too.
 */
export class LateWrites {
  private readonly byDescriptor = new LRUCache<number, DeletedFile>({
    max: 256,
    dispose: (_, descriptor) => fs.closeSync(descriptor),
  });
  private unchecked: number[] = [];

  constructor(
    private readonly staging: Staging,
    private readonly copies: ConflictCopies,
  ) {}

  /** Deletes a staged file whose content had this digest a moment ago. */
  delete(name: string, file: DeletedFile): void {
    const descriptor = fs.openSync(this.staging.file(name), READ_FLAGS);
    try {
      this.staging.remove(name);
      if (this.isOutOfSight(descriptor, file)) this.byDescriptor.set(descriptor, file);
    } finally {
      if (!this.byDescriptor.has(descriptor)) fs.closeSync(descriptor);
    }
  }

  /** Each call looks at the next few files, since looking at all would keep an idle worker busy. */
  hasChanged(): boolean {
    if (this.unchecked.length === 0) this.unchecked = [...this.byDescriptor.keys()];
    return this.unchecked.splice(0, CHECKED_AT_ONCE).some((descriptor) => {
      const file = this.byDescriptor.peek(descriptor);
      return file && stampOf(descriptor) !== file.stamp;
    });
  }

  /** A program that goes on writing gets one conflict copy, which the next one replaces. */
  keepAll(): void {
    for (const [descriptor, file] of [...this.byDescriptor]) {
      const stamp = stampOf(descriptor);
      if (stamp === file.stamp) continue;
      const buffer = Buffer.alloc(fs.fstatSync(descriptor).size);
      const bytes = buffer.subarray(0, fs.readSync(descriptor, buffer, { position: 0 }));
      const digest = digestOf(bytes);
      // An empty file is halfway through a save. One from the trash may have been put back.
      if (digest !== file.digest && bytes.length > 0 && this.isOutOfSight(descriptor, file)) {
        const name = this.staging.reserveName();
        this.staging.rescue(name, bytes, attributesOf(descriptor));
        const copy = this.copies.keep(name, file.note);
        const earlier = file.copy && file.copy !== copy && this.staging.layout.note(file.copy);
        if (earlier && isStartOf(earlier, bytes)) this.staging.disk.remove(earlier);
        // Setting it again makes it the last to be closed.
        this.byDescriptor.set(descriptor, Object.assign(file, { digest, copy }));
      }
      file.stamp = stamp;
    }
  }

  close(): void {
    this.byDescriptor.clear();
  }

  private isOutOfSight(descriptor: number, { trashed }: DeletedFile): boolean {
    const stats = fs.fstatSync(descriptor, { bigint: true });
    const isInTrash = !!trashed && statsOf(this.staging.layout.note(trashed))?.ino === stats.ino;
    return this.staging.disk.countNames(stats) === Number(isInTrash);
  }
}

function stampOf(descriptor: number): string {
  const { size, mtimeMs } = fs.fstatSync(descriptor);
  return `${size} ${mtimeMs}`;
}

function isStartOf(file: string, bytes: Buffer): boolean {
  const start = readBytes(file, bytes.length);
  return start.kind === 'bytes' && start.bytes.equals(bytes.subarray(0, start.bytes.length));
}
