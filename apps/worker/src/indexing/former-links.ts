import { nameKey } from '#markdown';
import type { Database } from '#vault';

const KEPT_MS = 1000;

/**
 * The links that files had before another program changed them, kept for a second. A file that is
 * read halfway through a save looks empty, cut off or gone, and a move must not pass it over.
 */
export class FormerLinks {
  /** Oldest first. */
  private readonly files = new Map<string, { keys: Set<string>; until: number }>();

  constructor(private readonly db: Database) {}

  /** To be called before the file's links leave the index. */
  keep(path: string): void {
    this.expire();
    const sql = 'SELECT links.name_key AS key FROM links JOIN files ON id = file WHERE path = ?';
    const keys = this.db.all<{ key: string }>(sql, path).map(({ key }) => key);
    if (keys.length === 0) return;
    const earlier = this.files.get(path)?.keys ?? [];
    this.files.delete(path);
    this.files.set(path, {
      keys: new Set([...earlier, ...keys]),
      until: performance.now() + KEPT_MS,
    });
  }

  forget(path: string): void {
    this.files.delete(path);
  }

  /** The files that had a link which could lead to one of these paths. */
  to(...paths: string[]): string[] {
    this.expire();
    const wanted = paths.map(nameKey);
    return [...this.files]
      .filter(([, { keys }]) => wanted.some((key) => keys.has(key)))
      .map(([path]) => path);
  }

  private expire(): void {
    const now = performance.now();
    for (const [path, { until }] of this.files) {
      if (until > now) return;
      this.files.delete(path);
    }
  }
}
