// The folders, tags, properties and words that an effect puts out of use, whichever tools made it.
import { ancestorsOf, describeNote, foldName, foldTag, isWithin } from '#markdown';
import { type Change, type Effect, type Job, textIn } from '../proposal';
import type { Work } from '../work';
import { spanOf, touchesFrontmatter } from './changed-lines';
import type { Group } from './groups';
import type { LinkIndex, UsedName } from './link-forecast';

export type OldName = UsedName | { kind: 'words'; name: string };

/** Obsidian's own properties stay in use when no note has them. */
const BUILT_IN = new Set(['tags', 'aliases', 'cssclasses']);
const HASHTAG = /#[^\s#]+/g;
/** No more than this many folders, and as many tags and properties, are looked up. */
const MAX_LOOKED_UP = 100;

/** The names that the effect's calls rename or delete, and those that no file has afterwards. */
export function* oldNamesOf(effect: Effect, groups: Group[], index: LinkIndex): Work<OldName[]> {
  const { folders, jobs = [] } = effect;
  const names = [
    ...folders.map(({ path }): OldName => ({ kind: 'folder', name: path })),
    ...jobs.flatMap(renamedBy),
  ];
  // An index that is being built cannot tell that no other note has a name.
  if (!index.isReady) return names;
  const known = new Set(names.map(keyOf));
  const changed = new Set(effect.changes.map(({ path }) => path));
  // Parsing is slow, so one note stands for all that get the same edit.
  const repeats = new Set(groups.flatMap(({ changes }) => changes.slice(1)));
  const removed = yield* namesRemoved(effect.changes.filter((change) => !repeats.has(change)));
  for (const old of [...foldersLeft(effect), ...removed]) {
    if (known.has(keyOf(old))) continue;
    const users = index.filesUsing(old, changed.size + 1);
    if (users.every((path) => changed.has(path)) && !(yield* isUsedAfter(effect, old)))
      names.push(old);
    yield;
  }
  return names;
}

function renamedBy(job: Job): OldName | [] {
  if (job.tool === 'rename_property') return { kind: 'property', name: job.key };
  if (job.tool === 'replace_text') return { kind: 'words', name: job.oldText };
  const name = foldTag(job.tag);
  // A query for a tag also finds those nested in it.
  return isWithin(foldTag(job.newTag), name) ? [] : { kind: 'tag', name };
}

/** The folders that a changeset takes files out of, one by one. */
function foldersLeft({ changes, folders, isChangeset }: Effect): UsedName[] {
  const leaving = isChangeset ? changes.filter(({ after, newPath }) => !after || newPath) : [];
  return [...new Set(leaving.flatMap(({ path }) => ancestorsOf(path)))]
    .filter((name) => !folders.some(({ path }) => isWithin(name, path)))
    .slice(0, MAX_LOOKED_UP)
    .map((name) => ({ kind: 'folder', name }));
}

/** The tags and properties that some note loses. */
function* namesRemoved(changes: Change[]): Work<UsedName[]> {
  const removed = new Map<string, UsedName>();
  for (const change of changes.filter(mayRemoveName)) {
    const staying = new Set(namesIn(change, 'after').map(keyOf));
    for (const name of namesIn(change, 'before'))
      if (!staying.has(keyOf(name))) removed.set(keyOf(name), name);
    if (removed.size >= MAX_LOOKED_UP) break;
    yield;
  }
  return [...removed.values()].slice(0, MAX_LOOKED_UP);
}

export function mayRemoveName(change: Change): boolean {
  const { old, now } = spanOf(change);
  if (change.linksOnly || old === '') return false;
  return touchesFrontmatter(change) || hashtagsIn(old) !== hashtagsIn(now);
}

function hashtagsIn(text: string): string {
  return text.match(HASHTAG)?.join(' ') ?? '';
}

function* isUsedAfter({ changes }: Effect, used: UsedName): Work<boolean> {
  if (used.kind === 'folder')
    return changes.some(({ path, newPath = path, after }) => after && isWithin(newPath, used.name));
  const [name, key] = [foldName(used.name), keyOf(used)];
  for (const change of changes) {
    const mayUse = foldName(textIn(change.after) ?? '').includes(name);
    if (mayUse && namesIn(change, 'after').some((each) => keyOf(each) === key)) return true;
    yield;
  }
  return false;
}

/** A note with `#a/b` also counts as having `#a`. */
function namesIn(change: Change, side: 'before' | 'after'): UsedName[] {
  const { tags, frontmatter } = describeNote(textIn(change[side]) ?? '', change.path);
  const properties = Object.keys(frontmatter ?? {}).filter((key) => !BUILT_IN.has(foldName(key)));
  return [
    ...tags
      .flatMap((tag) => ancestorsOf(`${foldTag(tag)}/`))
      .map((name): UsedName => ({ kind: 'tag', name })),
    ...properties.map((name): UsedName => ({ kind: 'property', name })),
  ];
}

function keyOf({ kind, name }: OldName): string {
  return `${kind} ${foldName(name)}`;
}
