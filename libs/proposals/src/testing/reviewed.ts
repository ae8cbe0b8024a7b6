import {
  describeNote,
  filesNamedAmong,
  foldTag,
  groupBy,
  isWithin,
  linksIn,
  nameKey,
} from '#markdown';
import type { StepCall } from '../commands';
import type { Key } from '../keys/key';
import type { Effect } from '../proposal';
import { BOUNDS, Checks, type LinkIndex, type Setting, warningsOf } from '../review';
import { fromStored } from '../stored-proposal';
import { finish } from '../work';
import { changeset, given } from './memory-vault';

export type Notes = Record<string, string>;

/** The ways in which people's editors save a note. */
export const SAVED: [string, (text: string) => string][] = [
  ['LF', (text) => text],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['a byte order mark', (text) => `\ufeff${text}`],
  ['decomposed accents', (text) => text.normalize('NFD')],
  ['no final newline', (text) => text.trimEnd()],
];

function proposed(notes: Notes, steps: StepCall[]): Effect {
  const vault = given(notes);
  expect(vault.propose(changeset(...steps))).toMatchObject({ status: 'proposed' });
  return fromStored(vault.pending()[0]!);
}

export function indexOf(notes: Notes): LinkIndex {
  const paths = Object.keys(notes);
  const links = groupBy(
    paths.flatMap((path) => linksIn(path, notes[path]!).map(({ target }) => ({ path, target }))),
    ({ target }) => nameKey(target),
  );
  return {
    isReady: true,
    filesNamed: filesNamedAmong(paths),
    linksNamed: (key) => links.get(key) ?? [],
    withHeadingsToRelink: (map) => map,
    notesNaming: () => paths,
    notesTagged: () => paths,
    notesWithBases: () => paths,
    allNotes: () => paths,
    filesUsing: ({ kind, name }) =>
      paths.filter((path) => {
        if (kind === 'folder') return isWithin(path, name);
        const { tags, frontmatter } = describeNote(notes[path]!, path);
        if (kind === 'property') return name in (frontmatter ?? {});
        return tags.some((tag) => isWithin(foldTag(tag), name));
      }),
    unreadableNotes: () => [],
    textOf: (path) => notes[path],
  };
}

interface Options {
  keys?: Pick<Key, 'label' | 'rules'>[];
  settings?: Setting[];
  /** Saved after the proposal was filed. */
  later?: Notes;
  index?: Partial<LinkIndex>;
  maxBytes?: number;
}

/** What the person is told of a proposal with these steps. */
export function reviewed(first: Notes, steps: StepCall[] | Effect, options: Options = {}) {
  const effect = Array.isArray(steps) ? proposed(first, steps) : steps;
  const notes = { ...first, ...options.later };
  const files = { ...given(notes).viewOf().files, namingSettings: () => options.settings ?? [] };
  const keys = (options.keys ?? []).map((key): Key => ({
    mode: 'propose',
    hash: '',
    createdAt: '',
    ...key,
  }));
  const checks = new Checks(effect, options.maxBytes ?? Infinity);
  const index = options.index?.linksNamed
    ? (options.index as LinkIndex)
    : { ...indexOf(notes), ...options.index };
  const checked = finish(checks.all({ files, stillHidden: () => [] }, index, keys));
  const warnings = warningsOf(effect, checked.findings, BOUNDS.person);
  return { ...checked, effect, checks, warnings, kinds: warnings.map(({ kind }) => kind) };
}
