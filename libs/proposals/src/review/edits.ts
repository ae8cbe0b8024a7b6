// What a change does to a note's text, in words that are the same for every note that gets it.
import { createHash } from 'node:crypto';
import { diffArrays } from 'diff';
import { describeNote, foldTag, groupBy, renameTag } from '#markdown';
import { type Change, type Effect, textIn } from '../proposal';
import type { Work } from '../work';
import {
  changedLines,
  type Line,
  spanOf,
  touchesFrontmatter,
  withoutLineEnd,
} from './changed-lines';
import { composed } from './trace/pieces';
import { clipped } from './wording';

/** One of the two is empty for text that is only added or removed, and both are for white space. */
export interface Replacement {
  old: string;
  now: string;
}

export interface Edit {
  /** Equal for the notes that get the same replacements. */
  digest: string;
  /** Each once, however often the note has it. Long texts are clipped. */
  replacements: Replacement[];
  /** The edit is exactly what renaming one tag would do. */
  isTagRename?: true;
}

/** An edit that passes one of these limits is not compared with other notes' edits. */
const MAX_CHARACTERS = 50_000;
const MAX_REPLACEMENTS = 8;
const MAX_EDITS = 60;
/** A replacement's texts are clipped to this length. */
const MAX_KEPT = 100;
/** Each tag rename that has been found is tried on every other note. */
const MAX_RENAMES = 4;
const TOKEN = /#?[\p{L}\p{M}\p{N}_]{1,200}|\s+|[^]/gu;

/** The edits that are small enough to compare, of the changes that have a text on both sides or create one. */
export function* editsOf({ changes, jobs = [] }: Effect): Work<Map<Change, Edit>> {
  const edited = changes.filter(({ before, after, linksOnly }) => {
    return after?.kind === 'text' && !linksOnly && after.text !== (textIn(before) ?? '');
  });
  const asked = jobs.flatMap((job) =>
    job.tool === 'rename_tag' ? { old: bare(job.tag), now: bare(job.newTag) } : [],
  );
  const renames = yield* tagRenamesIn(edited.filter(mayRenameTag), asked);
  const edits = new Map<Change, Edit>();
  for (const change of edited) {
    yield;
    const rename = renames.get(change);
    if (rename) {
      const edit = editOf([{ old: `#${rename.old}`, now: `#${rename.now}` }]);
      edits.set(change, { ...edit, isTagRename: true });
      continue;
    }
    const lines = changedLines(...textsOf(change), spanOf(change));
    const replacements = lines && replacementsIn(lines.removed, lines.added);
    if (replacements) edits.set(change, editOf(replacements));
  }
  return edits;
}

function textsOf({ before, after }: Change): [before: string, after: string] {
  return [textIn(before) ?? '', textIn(after) ?? ''];
}

function bare(tag: string): string {
  return tag.replace(/^#/, '');
}

function mayRenameTag(change: Change): boolean {
  return touchesFrontmatter(change) || spanOf(change).old.includes('#');
}

/** A tag is written in several ways, so its rename is guessed, and then proved by making it again. */
function* tagRenamesIn(changes: Change[], asked: Replacement[]): Work<Map<Change, Replacement>> {
  const known = [...asked];
  const found = new Map<Change, Replacement>();
  const prove = (change: Change, renames: Replacement[]): Replacement | undefined => {
    const [before, after] = textsOf(change);
    const rename = renames.find(
      ({ old, now }) => renameTag(change.path, before, old, now) === after,
    );
    if (rename) found.set(change, rename);
    return rename;
  };
  const unproved: [change: Change, tried: number][] = [];
  for (const change of changes) {
    yield;
    if (prove(change, known)) continue;
    const guessed = known.length < MAX_RENAMES && prove(change, guessRenames(change));
    if (guessed) known.push(guessed);
    else unproved.push([change, known.length]);
  }
  // A note that had the new tag already seems only to lose one, until another note shows the rename.
  for (const [change, tried] of unproved) {
    prove(change, known.slice(tried));
    yield;
  }
  return found;
}

function editOf(all: Replacement[]): Edit {
  const digest = createHash('sha256').update(JSON.stringify(all)).digest('base64');
  const short = all.map(({ old, now }) => ({
    old: clipped(old, MAX_KEPT),
    now: clipped(now, MAX_KEPT),
  }));
  // A copy, since a part of a text keeps all of that text in memory.
  return { digest, replacements: structuredClone(short) };
}

function guessRenames(change: Change): Replacement[] {
  const [tags = [], newTags = []] = textsOf(change).map(
    (text) => describeNote(text, change.path).tags,
  );
  const [old, now] = [shortestMissing(tags, newTags), shortestMissing(newTags, tags)];
  if (old === undefined || now === undefined) return [];
  // `a/x` that became `b/x` is first taken for `a` to `b`, which may explain other notes too.
  const [from, to] = [old.split('/'), now.split('/')];
  while (from.length > 1 && to.length > 1 && from.at(-1) === to.at(-1)) {
    from.pop();
    to.pop();
  }
  return [
    { old: from.join('/'), now: to.join('/') },
    { old, now },
  ];
}

function shortestMissing(tags: string[], others: string[]): string | undefined {
  const present = new Set(others.map(foldTag));
  return tags.filter((tag) => !present.has(foldTag(tag))).sort((a, b) => a.length - b.length)[0];
}

function replacementsIn(removed: Line[], added: Line[]): Replacement[] | undefined {
  const size = [...removed, ...added].reduce((sum, { text }) => sum + text.length, 0);
  if (size > MAX_CHARACTERS) return undefined;
  // A note's first property brings its fences along.
  const isText = ({ inFrontmatter, text }: Line): boolean =>
    !inFrontmatter || text.trim() !== '---';
  const [old, now] = [removed, added].map((lines) =>
    groupBy(lines.filter(isText), ({ hunk }) => hunk),
  );
  const textOf = (lines: Line[] = []): string =>
    composed(lines.map(({ text }) => withoutLineEnd(text)).join('\n')).replace(/^\ufeff/, '');
  const found = new Map<string, Replacement>();
  for (const hunk of new Set([...removed, ...added].filter(isText).map((line) => line.hunk))) {
    for (const each of replacementsBetween(textOf(old?.get(hunk)), textOf(now?.get(hunk)))) {
      found.set(`${each.old}\0${each.now}`, each);
    }
    if (found.size > MAX_REPLACEMENTS) return undefined;
  }
  return [...found.keys()].sort().map((key) => found.get(key) as Replacement);
}

function replacementsBetween(old: string, now: string): Replacement[] {
  const tokens = (text: string): string[] => text.match(TOKEN) ?? [];
  const runs =
    old && now ? diffArrays(tokens(old), tokens(now), { maxEditLength: MAX_EDITS }) : undefined;
  const replacements: Replacement[] = runs ? [] : [{ old, now }];
  let open: Replacement | undefined;
  for (const { value, added, removed } of runs ?? []) {
    const text = value.join('');
    if (!added && !removed && text !== ' ') open = undefined;
    else if (!open && (added || removed)) replacements.push((open = { old: '', now: '' }));
    if (open && !added) open.old += text;
    if (open && !removed) open.now += text;
  }
  if (replacements.length === 0) return [{ old: '', now: '' }];
  return replacements.map((each) => {
    const [from, to] = [each.old.trim(), each.now.trim()];
    return from === to ? { old: '', now: '' } : { old: from, now: to };
  });
}
