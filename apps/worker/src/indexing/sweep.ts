import fs from 'node:fs';
import { isTextFile, isWithin } from '#markdown';
import { errorCode, isMissing, plainStatsOf } from '#vault';
import { type FormerLinks, UNLISTED } from './affected';
import type { Backlog } from './backlog';
import { isRealPath, refresh } from './refresh';
import type { Store } from './store';

export interface SweepContext {
  store: Store;
  /** The vault's real path. */
  root: string;
  /** Folders and names that could not be taken in, and why. */
  passedOver: Map<string, string>;
  formerLinks: FormerLinks;
  backlog: Backlog;
  /** Called before a folder is listed, so that a watch on it leaves no gap. */
  onFolder: (path: string) => void;
  onChange: (path: string) => void;
}

export interface Progress {
  done: number;
  total: number;
}

/** Makes the index match what is at and below a path (`''` for the vault), a file at each step. */
export function* sweep(
  context: SweepContext,
  start: string,
  progress: Progress = { done: 0, total: 0 },
): Generator<void, void> {
  const { store, root, passedOver, formerLinks, backlog, onChange } = context;
  for (const path of passedOver.keys()) if (isWithin(path, start)) passedOver.delete(path);
  const found = new Set<string>();
  const folders = start === '' || isFolder(`${root}/${start}`) ? [start] : [];
  if (folders.length === 0) found.add(start);
  for (const folder of folders) {
    for (const entry of list(context, folder)) {
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.name.startsWith('.')) continue;
      if (entry.name.includes('\ufffd') && !fs.existsSync(`${root}/${path}`)) {
        passedOver.set(path, 'has a name that is not UTF-8');
      } else if (entry.isDirectory()) folders.push(path);
      else if (entry.isFile()) found.add(path);
    }
    progress.total = found.size;
    yield;
  }
  // All are compared before any is read, so that readers learn early of a large change.
  const due = store.pathsAt(start).filter((path) => !found.has(path));
  for (const path of due) backlog.add(path);
  for (const path of found) {
    // Once the index is ready, an attachment's size and time are left to the watcher.
    const isCurrent =
      store.isReady && path !== start && !isTextFile(path) && store.stamps.has(path);
    if (isCurrent || (store.isReady && backlog.addIfChanged(path) === 'unchanged')) progress.done++;
    else due.push(path);
    yield;
  }
  for (const path of due) {
    // One that was not found may lie unchanged behind a symlink that has taken its folder's place.
    const stamp = store.stamps.get(path);
    if (found.has(path)) progress.done++;
    else if (stamp) stamp.settled = false;
    if (refresh(store, root, path, formerLinks)) onChange(path);
    backlog.delete(path);
    yield;
  }
}

export function isVisible(path: string): boolean {
  return !path.startsWith('.') && !path.includes('/.');
}

function isFolder(file: string): boolean {
  try {
    return plainStatsOf(file)?.isDirectory() === true && isRealPath(file);
  } catch {
    return false;
  }
}

function list({ root, passedOver, onFolder }: SweepContext, folder: string): fs.Dirent[] {
  onFolder(folder);
  try {
    return fs.readdirSync(`${root}/${folder}`, { withFileTypes: true });
  } catch (error) {
    if (!isMissing(error)) passedOver.set(folder, `${UNLISTED} (${errorCode(error)})`);
    return [];
  }
}
