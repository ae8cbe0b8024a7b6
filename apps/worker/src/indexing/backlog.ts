import { folderOf } from '#markdown';
import { stampMatches, plainStatsOf } from '#vault';
import type { Store } from './store';

/** Fewer files than this are read within a moment, as any single save is. */
const MANY_FILES = 20;

/**
 * The files that other programs have changed and that are yet to be read. While there are many,
 * their folders are in the index's `behind` table, by which readers mark answers as incomplete.
 */
export class Backlog {
  private readonly paths = new Set<string>();
  /** As JSON. Unknown at first, since an earlier worker may have left some. */
  private published?: string;

  constructor(
    private readonly store: Store,
    private readonly root: string,
  ) {}

  /** Compares a file with the index, and adds it if it differs. `unsure` is for reading to decide. */
  addIfChanged(path: string): 'changed' | 'unchanged' | 'unsure' {
    if (this.paths.has(path)) return 'changed';
    const stamp = this.store.stamps.get(path);
    try {
      const stats = plainStatsOf(`${this.root}/${path}`);
      if (!stats?.isFile()) {
        if (!stamp) return 'unsure';
      } else if (stamp && stampMatches(stamp, stats)) {
        return stamp.settled ? 'unchanged' : 'unsure';
      }
    } catch {
      return 'unsure';
    }
    this.add(path);
    return 'changed';
  }

  add(path: string): void {
    this.paths.add(path);
  }

  delete(path: string): void {
    this.paths.delete(path);
  }

  clear(): void {
    this.paths.clear();
  }

  /** True if it has grown large, and readers have yet to be told. */
  isUnannounced(): boolean {
    return this.paths.size >= MANY_FILES && this.published === '[]';
  }

  /** Once published, the backlog stays so until its last file is read. */
  publish(): void {
    const isShown = this.paths.size >= MANY_FILES || this.published !== '[]';
    const folders = JSON.stringify(isShown ? [...new Set([...this.paths].map(folderOf))] : []);
    if (folders === this.published) return;
    this.store.db.run('DELETE FROM behind');
    this.store.db.run('INSERT INTO behind SELECT value FROM json_each(?)', folders);
    this.published = folders;
  }
}
