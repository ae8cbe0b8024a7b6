import fs from 'node:fs';
import { nameKey } from '#markdown';
import { LIMITS } from '#proposals';
import { statsOf } from '#vault';

const MAX_BYTES = 4 * LIMITS.noteBytes;

/**
 * Whether a file that cannot be parsed might link to one of the paths. It cannot if it lacks a
 * name's ASCII letters, which read alike in Latin-1, UTF-8 and, without the zeros, UTF-16.
 */
export function mayMention(file: string, paths: readonly string[]): boolean {
  try {
    const stats = statsOf(file);
    if (!stats?.isFile()) return false;
    if (stats.size > MAX_BYTES) return true;
    const text = fs
      .readFileSync(file, 'latin1')
      .replaceAll('\0', '')
      .replace(/(?:%|\\u00|\\x)([2-7][\da-f])/gi, (_, hex: string) =>
        String.fromCharCode(parseInt(hex, 16)),
      )
      .toLowerCase();
    return paths.some((path) => {
      const runs =
        nameKey(path)
          .normalize('NFC')
          .match(/[a-z\d]+/g) ?? [];
      return runs.every((run) => text.includes(run));
    });
  } catch {
    return true;
  }
}
