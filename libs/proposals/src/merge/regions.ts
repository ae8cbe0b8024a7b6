import type { Spend } from './budget';
import { dropEchoes } from './echoes';
import type { Edit } from './edits';

/** A stretch of the base, with what the proposal and the note's other writers did to it. */
export interface Region {
  start: number;
  end: number;
  proposed: Edit[];
  saved: Edit[];
}

/**
 * Groups the edits that overlap. Edits that only touch stay apart, except two insertions at one
 * place, which have no order. Undefined is a conflict.
 */
export function findRegions(
  base: string[],
  allProposed: Edit[],
  allSaved: Edit[],
  spend: Spend,
): Region[] | undefined {
  const proposed = dropEchoes(base, allProposed, allSaved, spend);
  const saved = proposed && dropEchoes(base, allSaved, proposed, spend);
  if (!proposed || !saved) return undefined;
  const all = [
    ...proposed.map((edit) => ({ edit, side: 'proposed' as const })),
    ...saved.map((edit) => ({ edit, side: 'saved' as const })),
  ].sort((a, b) => a.edit.start - b.edit.start || a.edit.end - b.edit.end);

  const regions: Region[] = [];
  for (const { edit, side } of all) {
    let region = regions.at(-1);
    if (!region || (edit.start >= region.end && edit.end !== region.start)) {
      region = { start: edit.start, end: edit.end, proposed: [], saved: [] };
      regions.push(region);
    }
    region[side].push(edit);
    region.end = Math.max(region.end, edit.end);
  }
  return regions;
}

export function isContested(region: Region): boolean {
  return region.proposed.length > 0 && region.saved.length > 0;
}
