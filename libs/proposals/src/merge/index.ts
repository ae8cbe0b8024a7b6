import { labelsIn } from '#markdown';
import { appendAgain, missesSection } from './append-again';
import { hasTooManyLines } from './budget';
import { mergeNote, type ProposedEdit } from './three-way';
import { updateAgain } from './update-again';

/** The edit made to the current text: `current` if that has it already, undefined on a conflict. */
export function carryOver(proposal: ProposedEdit, current: string): string | undefined {
  const { before, after } = proposal;
  if (current === after) return current;
  if ([before, after, current].some(hasTooManyLines)) return undefined;
  const mergedLines = mergeNote(before, after, current);
  const merged = repeatsLabel(mergedLines ?? '', [after, current]) ? undefined : mergedLines;
  const isUsable = merged !== undefined && !missesSection(proposal.args, current, merged);
  const text = isUsable
    ? merged
    : (appendAgain(proposal, current) ?? updateAgain(proposal, current) ?? merged);
  return text !== current && hasNewConflictMarkers(before, current) ? undefined : text;
}

/** Each side has added a footnote or reference with the same label, so one would hide the other. */
function repeatsLabel(merged: string, sides: string[]): boolean {
  const repeatsIn = (text: string): number => {
    const { definitions } = labelsIn(text);
    return definitions.length - new Set(definitions.map(({ label }) => label)).size;
  };
  const repeats = merged.includes(']:') ? repeatsIn(merged) : 0;
  return repeats > 0 && sides.every((side) => repeatsIn(side) < repeats);
}

/** Git or a sync tool has left a conflict in the note. One that was there before is just text. */
function hasNewConflictMarkers(before: string, current: string): boolean {
  const markers = (text: string): number => text.match(/^<{7}(?: |$)/gm)?.length ?? 0;
  return markers(current) > markers(before);
}
