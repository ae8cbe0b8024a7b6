import path from 'node:path';
import { type Layout, statsOf } from '#vault';

/** Leaves room for a suffix within the 255 bytes that a name may have. */
const STEM_BYTES = 190;

/** A free place in the vault's trash. */
export function trashPath(layout: Layout, note: string): string {
  const trash = statsOf(layout.note('.trash'));
  if (trash && !trash.isDirectory()) {
    throw Object.assign(new Error('.trash is not a folder'), { code: 'EPERM', path: '.trash' });
  }
  return freePath(layout, `.trash/${path.basename(note)}`, '');
}

/** A free name beside a note, for a save that has no other place to go. */
export function conflictPath(layout: Layout, note: string, now: number): string {
  const time = new Date(now).toISOString().slice(0, 19).replace('T', ' ').replaceAll(':', '');
  return freePath(layout, note, ` (conflict ${time})`);
}

function freePath(layout: Layout, wanted: string, suffix: string): string {
  const { dir, name, ext } = path.parse(wanted);
  const characters = [...name];
  while (Buffer.byteLength(characters.join('')) > STEM_BYTES) characters.pop();
  for (let count = 1; ; count += 1) {
    const number = count === 1 ? '' : ` ${count}`;
    const candidate = path.join(dir, characters.join('') + suffix + number + ext);
    if (!statsOf(layout.note(candidate))) return candidate;
  }
}
