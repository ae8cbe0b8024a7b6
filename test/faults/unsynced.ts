import fs from 'node:fs';
import path from 'node:path';
import { statsOf } from '#vault';

export const LOSSES = ['everything', 'bytes', 'all but removals', 'a seeded part'] as const;
export type Loss = (typeof LOSSES)[number];

/** One atomic change of names. `was` is the stashed file that a name had before. */
interface NameChange {
  names: { file: string; was?: string; wasFolder?: boolean }[];
  isRemoval?: boolean;
  needs?: NameChange;
}

/**
 * What a power cut could still take back. It grants a file system no more than this:
 *
 * 1. Syncing a file keeps its bytes but not its name. Syncing a folder keeps the names in it, but
 *    not their bytes, nor the folder's own name.
 * 2. Changes of one name reach the disk in order. Any others may overtake each other.
 * 3. An exchange, and a rename within a folder, is atomic. A rename between folders may leave the
 *    file with both names, but not with neither.
 * 4. A folder that is durably removed does not come back for the sake of what was in it.
 * 5. Bytes whose sync failed are not kept by a later sync, unless they are written again.
 */
export class Unsynced {
  private changes: NameChange[] = [];
  private readonly stashedInodes = new Set<bigint>();
  private readonly bytes = new Map<string, { synced: Buffer; failed?: boolean }>();

  /** Files are stashed as hard links, so that they come back with their inodes. */
  constructor(private readonly stash: string) {}

  isEmpty() {
    return this.changes.length + this.bytes.size === 0;
  }

  changeNames(files: string[], change: () => void, isRemoval = false) {
    const names = files.map((file) => ({
      file,
      was: this.stashed(file),
      wasFolder: statsOf(file)?.isDirectory(),
    }));
    change();
    this.changes.push({ names, isRemoval });
  }

  rename(from: string, to: string, change: () => void) {
    if (path.dirname(from) === path.dirname(to)) return this.changeNames([from, to], change);
    const names = [{ file: from, was: this.stashed(from) }];
    this.changeNames([to], change);
    this.changes.push({ names, isRemoval: true, needs: this.changes.at(-1) });
  }

  changeBytes(file: string, change: () => void, isWhole: boolean) {
    if (!statsOf(file)) this.changeNames([file], () => fs.writeFileSync(file, ''));
    const stashed = this.stashed(file)!;
    const known = this.bytes.get(stashed) ?? { synced: fs.readFileSync(file) };
    this.bytes.set(stashed, isWhole ? { synced: known.synced } : known);
    change();
  }

  sync(target: string) {
    if (fs.lstatSync(target).isDirectory()) {
      return this.keepNames((file) => path.dirname(file) === target);
    }
    const stashed = this.stashed(target)!;
    if (!this.bytes.get(stashed)?.failed) this.bytes.delete(stashed);
  }

  failSync(target: string) {
    const known = this.bytes.get(this.stashed(target) ?? '');
    if (known) known.failed = true;
  }

  keepNames(isKept: (file: string) => boolean) {
    this.keep(({ names }) => names.some(({ file }) => isKept(file)));
  }

  cutPower(loss: Loss, random: () => number) {
    const isSeeded = loss === 'a seeded part';
    if (isSeeded) this.keep(() => random() < 0.4);
    if (loss === 'bytes') this.keep(() => true);
    if (loss === 'all but removals') this.keep(({ isRemoval }) => !!isRemoval);
    for (const [stashed, { synced }] of this.bytes) {
      fs.writeFileSync(stashed, isSeeded ? torn(synced, fs.readFileSync(stashed), random) : synced);
    }
    for (const { file, was, wasFolder } of this.changes.reverse().flatMap(({ names }) => names)) {
      fs.rmSync(file, { recursive: true, force: true });
      if (was || wasFolder)
        fs.mkdirSync(wasFolder ? file : path.dirname(file), { recursive: true });
      if (was) fs.linkSync(was, file);
    }
    this.changes = [];
    this.bytes.clear();
  }

  private keep(isKept: (change: NameChange) => boolean) {
    const keptNames = new Set<string>();
    const removedFolders: string[] = [];
    const needed = new Set<NameChange | undefined>();
    const left: NameChange[] = [];
    for (const change of this.changes.reverse()) {
      const precedesKept = change.names.some(
        ({ file }) => keptNames.has(file) || removedFolders.some((gone) => file.startsWith(gone)),
      );
      if (precedesKept || needed.has(change) || isKept(change)) {
        for (const { file } of change.names) keptNames.add(file);
        const [{ file, wasFolder }] = change.names as [NameChange['names'][0]];
        if (change.isRemoval && wasFolder) removedFolders.push(`${file}/`);
        needed.add(change.needs);
      } else left.unshift(change);
    }
    this.changes = left;
  }

  isStashed({ ino }: fs.BigIntStats) {
    return this.stashedInodes.has(ino);
  }

  private stashed(file: string) {
    const stats = statsOf(file);
    if (!stats || stats.isDirectory()) return undefined;
    const stashed = `${this.stash}/${stats.ino}`;
    if (!this.isStashed(stats)) fs.linkSync(file, stashed);
    this.stashedInodes.add(stats.ino);
    return stashed;
  }
}

/** All of the new bytes, none, or some of them, perhaps with zeros in place of the rest. */
function torn(synced: Buffer, written: Buffer, random: () => number) {
  const luck = random();
  if (luck < 0.5) return luck < 0.25 ? synced : written;
  const from = written.subarray(0, synced.length).equals(synced) ? synced.length : 0;
  const part = written.subarray(0, from + Math.floor(random() * (written.length - from)));
  return luck < 0.75 ? part : Buffer.concat([part], written.length);
}
