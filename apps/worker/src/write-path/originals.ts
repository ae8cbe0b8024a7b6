import fs from 'node:fs';
import { READ_FLAGS, readBytes, statsOf, unlessMissing } from '#vault';
import { type Attributes, attributesAt } from '../disk/attributes';
import type { Step } from '../event-log/events';
import type { Staging } from './staging';

/** Of the files that are not notes. It leaves room within the limit on open files. */
const MAX_OPEN = 2000;

/**
 * What a running transaction has taken out of the vault. `git clean -fdx` deletes the staging
 * folder, and with it the only copy of those files, so a rollback may have to make them again.
 */
export class Originals {
  /** `content` is a note's bytes, or the descriptor of another file. */
  private readonly taken = new Map<Step, { content: Buffer | number; attributes: Attributes }>();
  private readonly descriptors: number[] = [];

  constructor(private readonly staging: Staging) {}

  /** Keeps a copy of the file that `takeOut` moves to the staging folder. A missing one is no fault. */
  backUpThenRun(step: Step, takeOut: () => void): void {
    const original = this.read(step);
    unlessMissing(() => {
      takeOut();
      if (original) this.taken.set(step, original);
    });
  }

  /** Puts the files that are gone from the staging folder there again. */
  rebuildMissing(): void {
    for (const [{ staged }, { content, attributes }] of this.taken) {
      if (statsOf(this.staging.file(staged))) continue;
      const bytes = typeof content === 'number' ? fs.readFileSync(content) : content;
      this.staging.rescue(staged, bytes, attributes);
    }
    // A file that the rollback returns to the vault must not be made a second time.
    this.taken.clear();
  }

  close(): void {
    for (const descriptor of this.descriptors) fs.closeSync(descriptor);
  }

  /** A file that cannot be read can still be moved. */
  private read(step: Step): { content: Buffer | number; attributes: Attributes } | undefined {
    const file = this.staging.layout.note(step.path);
    try {
      const attributes = statsOf(file)?.isFile() && attributesAt(file);
      const note = 'before' in step && step.before ? readBytes(file) : undefined;
      if (attributes && note?.kind === 'bytes') return { content: note.bytes, attributes };
      if (!attributes || this.descriptors.length >= MAX_OPEN) return undefined;
      const descriptor = fs.openSync(file, READ_FLAGS);
      this.descriptors.push(descriptor);
      return { content: descriptor, attributes };
    } catch {
      return undefined;
    }
  }
}
