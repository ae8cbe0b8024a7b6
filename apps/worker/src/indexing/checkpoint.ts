import fs from 'node:fs';
import type { Database } from '#vault';

// Sizes and offsets are those of https://www.sqlite.org/fileformat.html.
export const PAGE_SIZE = 4096;
const LOG_HEADER = 32;
const FRAME_HEADER = 24;
/** By a B-tree page's first byte. Every other page starts with 0 in a file under 64 GiB. */
const PAGE_HEADER: Partial<Record<number, number>> = { 2: 12, 5: 12, 10: 8, 13: 8 };
const ZEROS = Buffer.alloc(PAGE_SIZE);

/**
 * Moves the write-ahead log into the index's file and empties it; false if a reader is in the way.
 *
 * `secure_delete` zeroes a deleted row, but not the copies that rebalancing has left in the unused
 * middle of a page. So those are zeroed here, on every page that the log held. The log is emptied
 * last, so that after a crash it still names them.
 */
export function checkpoint(db: Database, file: { path: string; descriptor: number }): boolean {
  const succeeds = (mode: string): boolean =>
    db.get<{ busy: number }>(`PRAGMA wal_checkpoint(${mode})`)?.busy === 0;
  if (!succeeds('FULL')) return false;
  const page = Buffer.alloc(PAGE_SIZE);
  let hasZeroed = false;
  for (const number of treePagesIn(`${file.path}-wal`)) {
    const position = (number - 1) * PAGE_SIZE;
    if (fs.readSync(file.descriptor, page, 0, PAGE_SIZE, position) < PAGE_SIZE) continue;
    const [start, end] = unusedPartOf(page);
    if (start >= end || page.compare(ZEROS, start, end, start, end) === 0) continue;
    fs.writeSync(file.descriptor, ZEROS, 0, end - start, position + start);
    hasZeroed = true;
  }
  // Or the cache would write those bytes back.
  if (hasZeroed) db.exec('PRAGMA shrink_memory');
  return succeeds('TRUNCATE');
}

function treePagesIn(log: string): Set<number> {
  const pages = new Set<number>();
  const head = Buffer.alloc(FRAME_HEADER + 1);
  const descriptor = fs.openSync(log, 'r');
  try {
    let at = LOG_HEADER;
    while (fs.readSync(descriptor, head, 0, head.length, at) === head.length) {
      const number = head.readUInt32BE(0);
      if (number > 1 && PAGE_HEADER[head.readUInt8(FRAME_HEADER)]) pages.add(number);
      at += FRAME_HEADER + PAGE_SIZE;
    }
    return pages;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** From the end of the cell pointers to the first cell. */
function unusedPartOf(page: Buffer): [start: number, end: number] {
  const header = PAGE_HEADER[page.readUInt8(0)];
  if (!header) return [0, 0];
  return [header + 2 * page.readUInt16BE(3), Math.min(PAGE_SIZE, page.readUInt16BE(5))];
}
