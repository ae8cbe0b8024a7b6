import { describeNote, foldTag, renameTag } from '#markdown';
import type { Change } from '../proposal';
import type { Work } from './work';

export interface TagRename {
  tag: string;
  newTag: string;
}

/** Each is tried on every edited note. */
const MAX_RENAMES = 4;

/**
 * The changes that do nothing but rename one tag. A changeset does not store that it renames a
 * tag, so the rename is guessed from one note and then proved on each by making it again.
 */
export function* findTagRenames(changes: Change[]): Work<Map<Change, TagRename>> {
  const found = new Map<Change, TagRename>();
  const edits = changes.filter((change) => change.operation === 'modify' && !change.linksOnly);
  let renames = 0;
  for (const change of edits) {
    if (found.has(change)) continue;
    const rename = guessesFor(change).find((guess) => explains(guess, change));
    yield;
    if (!rename) continue;
    for (const other of edits) {
      if (!found.has(other) && explains(rename, other)) found.set(other, rename);
      yield;
    }
    if (++renames === MAX_RENAMES) break;
  }
  return found;
}

function explains({ tag, newTag }: TagRename, { path, before, after }: Change): boolean {
  return renameTag(path, before ?? '', tag, newTag) === after;
}

/** `a/x` that became `b/x` is first taken for `a` to `b`, which may explain other notes too. */
function guessesFor({ before, after }: Change): TagRename[] {
  const [old, now] = [describeNote(before ?? '').tags, describeNote(after ?? '').tags];
  const [tag, newTag] = [shortestMissing(old, now), shortestMissing(now, old)];
  if (tag === undefined || newTag === undefined) return [];
  const [from, to] = [tag.split('/'), newTag.split('/')];
  while (from.length > 1 && to.length > 1 && from.at(-1) === to.at(-1)) {
    from.pop();
    to.pop();
  }
  return [
    { tag: from.join('/'), newTag: to.join('/') },
    { tag, newTag },
  ];
}

function shortestMissing(tags: string[], others: string[]): string | undefined {
  const present = new Set(others.map(foldTag));
  return tags.filter((tag) => !present.has(foldTag(tag))).sort((a, b) => a.length - b.length)[0];
}
