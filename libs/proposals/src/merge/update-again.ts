import {
  foldTag,
  isMapping,
  keyFor,
  sameValue,
  spelledAsIn,
  tagItems,
  updateFrontmatter,
  type FrontmatterChange,
} from '#markdown';
import { splitVersions } from './frontmatter';
import type { ProposedEdit } from './three-way';

/**
 * Makes a frontmatter update again, unless it sets or removes a key that someone else changed, or
 * the call does not explain the whole proposal, as after an amend.
 */
export function updateAgain(
  { args, before, after }: ProposedEdit,
  current: string,
): string | undefined {
  if (!isChange(args)) return undefined;
  const parts = splitVersions([before, after, current]) ?? [];
  const [old, proposed, saved] = parts.map(({ values }) => values);
  if (!old || !proposed || !saved || updateFrontmatter(before, args) !== after) return undefined;

  // A part of the call that changed nothing is left out: repeating it could only undo a later save.
  const isWanted = (key: string): boolean =>
    !sameValue(old[key], proposed[key]) && !sameValue(saved[key], proposed[key]);
  const spelled = spelledAsIn(old, args);
  const set = spelled.set.filter(([key]) => isWanted(key));
  const remove = spelled.remove.filter(isWanted);
  const keys = [...set.map(([key]) => key), ...remove];
  const isChanged = (key: string): boolean =>
    !sameValue(old[keyFor(old, key)], saved[keyFor(saved, key)]);
  if (keys.some(isChanged)) return undefined;

  const oldTags = new Set(tagItems(old[keyFor(old, 'tags')]).map(foldTag));
  const had = keys.some((key) => /^tags$/i.test(key)) ? undefined : oldTags;
  const text = updateFrontmatter(current, {
    set: Object.fromEntries(set),
    remove,
    addTags: args.addTags?.filter((tag) => !had?.has(foldTag(tag.trim()))),
    removeTags: args.removeTags?.filter((tag) => had?.has(foldTag(tag.trim())) ?? true),
  });
  return typeof text === 'string' ? text : undefined;
}

function isChange(args: unknown): args is FrontmatterChange {
  const isNames = (names: unknown = []): boolean =>
    Array.isArray(names) && names.every((name) => typeof name === 'string');
  return (
    isMapping(args) &&
    (args.set === undefined || isMapping(args.set)) &&
    [args.remove, args.addTags, args.removeTags].every((names) => isNames(names))
  );
}
