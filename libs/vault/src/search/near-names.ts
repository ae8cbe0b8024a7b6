import { distance } from 'fastest-levenshtein';
import { foldName, nameKey } from '#markdown';
import type { Database } from './database';
import { filesNamedIn } from './link-queries';

const MAX_NAMES = 3;

/** The same name in another folder, then names a few typos away, then names that contain it. */
export function nearNames(db: Database, path: string): string[] {
  const wanted = nameKey(path);
  if (!wanted) return [];
  const maxTypos = Math.min(4, Math.ceil(wanted.length / 4) + (wanted.length > 3 ? 1 : 0));
  // One string crosses from SQLite ten times faster than as many rows. No name holds a slash.
  const joined = db.get<{ names: string | null }>(
    `SELECT group_concat(name_key, '/') AS names FROM files
     WHERE abs(length(name_key) - length(?1)) <= ?2 OR instr(name_key, ?1)`,
    wanted,
    maxTypos,
  );
  const near = new Map<string, number>();
  for (const name of joined?.names?.split('/') ?? []) {
    const gap = distance(wanted, name);
    if (gap <= maxTypos || (wanted.length > 2 && name.includes(wanted))) near.set(name, gap);
  }
  const gapTo = (file: string): number => distance(foldName(path), foldName(file));
  return [...near]
    .sort((one, other) => one[1] - other[1])
    .slice(0, MAX_NAMES)
    .flatMap(([name]) => filesNamedIn(db, name).sort((one, other) => gapTo(one) - gapTo(other)))
    .slice(0, MAX_NAMES);
}
