// Linux drops a mount on a file when a program outside the walls replaces that file, and a client
// that saves its settings also leaves temporary files and backups beside them. So the command gets
// a snapshot of such a folder: one of its own, with the entries of the real one mounted in it.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { readJson } from '#vault/settings';
import { attempt } from '../attempt';
import { visibleLine } from '../terminal/visible';
import type { Snapshot } from './walls/plan';

export function makeSnapshots(ownFolder: string, folders: string[]): Snapshot[] {
  // A run that was killed has not done this.
  keepNewFiles(ownFolder);
  const snapshots = folders.map((folder, number) => {
    const snapshot = path.join(ownFolder, 'snapshots', `${number}`);
    fs.mkdirSync(snapshot, { recursive: true, mode: 0o700 });
    const names = fs.readdirSync(folder);
    for (const name of names) {
      const target = attempt(() => fs.readlinkSync(path.join(folder, name)));
      if (target) fs.symlinkSync(target, path.join(snapshot, name));
    }
    return { folder, snapshot, names };
  });
  if (snapshots.length > 0) fs.writeFileSync(recordFile(ownFolder), JSON.stringify(snapshots));
  return snapshots;
}

/** Moves what the command has made in each snapshot to the real folder, and removes the snapshots. */
export function keepNewFiles(ownFolder: string): void {
  const all = path.join(ownFolder, 'snapshots');
  const snapshots = (readJson(recordFile(ownFolder)) ?? []) as Snapshot[];
  const moves = snapshots.flatMap((each) => newNames(each).map((name) => moveOut(each, name)));
  if (moves.every(Boolean)) return fs.rmSync(all, { recursive: true, force: true });
  const aside = `${all}-${Date.now()}`;
  fs.renameSync(all, aside);
  console.error(visibleLine(`Some of the command's files could not be moved out of ${aside}.`));
}

/** A mounted entry leaves an empty one behind. A symlink is not mounted, so a save can replace it. */
function newNames({ snapshot, names }: Snapshot): string[] {
  const isWritten = (name: string): boolean => {
    const stats = fs.lstatSync(path.join(snapshot, name));
    return stats.isFile() && stats.size > 0;
  };
  const entries = attempt(() => fs.readdirSync(snapshot)) ?? [];
  return entries.filter((name) => !names.includes(name) || isWritten(name));
}

function moveOut({ folder, snapshot }: Snapshot, name: string): boolean {
  const wanted = path.join(folder, name);
  const isTaken = attempt(() => fs.lstatSync(wanted));
  const to = isTaken ? `${wanted}.lettuce-run-${Date.now()}` : wanted;
  // Unlike a rename, `mv` also works from one disk to another.
  if (spawnSync('mv', [path.join(snapshot, name), to]).status !== 0) return false;
  if (isTaken) console.error(visibleLine(`The command's ${wanted} is kept as ${to}.`));
  return true;
}

function recordFile(ownFolder: string): string {
  return path.join(ownFolder, 'snapshots', 'list.json');
}
