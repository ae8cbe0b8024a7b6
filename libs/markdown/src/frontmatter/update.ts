import { quote, refuse, type TextRefused } from '../refusal';
import { foldName } from '../names';
import { checkTag, tagItems, withoutHash } from '../tags';
import {
  afterBom,
  applySplices,
  lineEndOf,
  lineCounter,
  startOfNextLine,
  type Splice,
} from '../text';
import { checkChange, type FrontmatterChange } from './check-change';
import { Entries } from './entries';
import { findFrontmatter } from './read';
import { hasLooseTemplateCode, planTags, spliceTags } from './tag-list';
import { isMapping, keyFor, sameValue, type Values } from './values';
import { parseYaml, YamlFault } from './yaml';

interface KeyChange {
  set: [key: string, value: unknown][];
  remove: string[];
}

interface Plan {
  splices: Splice[];
  /** The keys that change. Undefined stands for a removed one. */
  changed: Map<string, unknown>;
}

export const EDIT_AS_TEXT = 'Change the frontmatter as text, with apply_edits.';

/** Changes the lines of the keys named, and no others. Keys are set and removed before tags. */
export function updateFrontmatter(text: string, change: FrontmatterChange): string | TextRefused {
  const bare = (tags: string[] = []): string[] => tags.map((tag) => withoutHash(tag.trim()));
  const { set = {}, remove = [] } = change;
  const [addTags, removeTags] = [bare(change.addTags), bare(change.removeTags)];
  const refused = checkChange({ set, remove, addTags, removeTags });
  if (refused) return refused;

  const withKeys = revise(text, (entries, values) =>
    planKeys(entries, values, spelledAsIn(values, { set, remove })),
  );
  if (typeof withKeys !== 'string' || addTags.length + removeTags.length === 0) return withKeys;
  return revise(withKeys, (entries, values) => {
    const key = keyFor(values, 'tags');
    const value = values[key];
    if (isMapping(value)) {
      return refuse('invalidFrontmatter', `${quote(key)} holds a map, not tags.`, EDIT_AS_TEXT);
    }
    const tags = planTags(value, addTags, removeTags);
    if (!tags) return { splices: [], changed: new Map() };
    if (hasLooseTemplateCode(value)) {
      const message = `${quote(key)} holds template code, which a change of tags would cut up.`;
      return refuse('invalidFrontmatter', message, EDIT_AS_TEXT);
    }
    return { splices: spliceTags(entries, key, tags), changed: new Map([[key, tags.result]]) };
  });
}

/**
 * The change with each key in the letter case that the note has. A key that the change names
 * exactly is matched to no other name, so removing `Status` and setting `status` changes its case.
 */
export function spelledAsIn(
  values: Values,
  { set = {}, remove = [] }: FrontmatterChange,
): KeyChange {
  const named = new Set([...Object.keys(set), ...remove]);
  const others = Object.keys(values).filter((key) => !named.has(key));
  const spellings = new Map(others.toReversed().map((key) => [foldName(key), key]));
  const spell = (key: string): string =>
    Object.hasOwn(values, key) ? key : (spellings.get(foldName(key)) ?? key);
  return {
    set: Object.entries(set).map(([key, value]) => [spell(key), value]),
    remove: remove.map(spell),
  };
}

/** Refuses a change that would give a property two keys, or add to `tags` what is no tag. */
function checkKeys(values: Values, { set, remove }: KeyChange): TextRefused | undefined {
  const exact = new Set(remove);
  const folded = new Map<string, string>();
  for (const [key, value] of set) {
    const twin = folded.get(foldName(key));
    const isNewTwin =
      twin !== undefined && !(Object.hasOwn(values, key) && Object.hasOwn(values, twin));
    if (exact.has(key) || isNewTwin) {
      const message = `The change names ${quote(key)} twice, in different letter case.`;
      return refuse('invalidArguments', message);
    }
    exact.add(key);
    folded.set(foldName(key), key);
    if (foldName(key) !== 'tags') continue;
    const known = new Set(tagItems(values[key]));
    const refused = tagItems(value)
      .filter((item) => !known.has(item))
      .map(checkTag)
      .find(Boolean);
    if (refused) return refused;
  }
  return undefined;
}

function planKeys(entries: Entries, values: Values, change: KeyChange): Plan | TextRefused {
  const refused = checkKeys(values, change);
  if (refused) return refused;
  const { set, remove } = change;
  const changed = new Map<string, unknown>();
  for (const key of remove) if (Object.hasOwn(values, key)) changed.set(key, undefined);
  for (const [key, value] of set) {
    if (!holds(values, key, value)) changed.set(key, value);
  }
  const splices = [...changed].flatMap(([key, value]) =>
    value === undefined ? entries.remove(key) : entries.set(key, value),
  );
  return { splices, changed };
}

/** Carries out a plan, and keeps the result only if it reads back as planned. */
function revise(
  text: string,
  plan: (entries: Entries, values: Values) => Plan | TextRefused,
): string | TextRefused {
  const block = findFrontmatter(text);
  const written = block ? text.slice(block.from, block.to) : '';
  const source = written.trim() === '{}' ? '' : written;
  const before = parseYaml(source);
  if (before instanceof YamlFault) {
    const line = lineCounter(text)((block?.from ?? 0) + Math.min(before.at, source.length - 1));
    const message = `The frontmatter cannot be read at line ${line}: ${before.message}.`;
    return refuse(before.code, message, EDIT_AS_TEXT);
  }
  const lineEnd = lineEndOf(block ? text.slice(0, startOfNextLine(text, 0)) : text);
  const planned = plan(new Entries(source, before, lineEnd), before.values);
  if ('error' in planned) return planned;
  if (planned.changed.size === 0) return text;
  if (before.root?.flow) {
    const message = 'The frontmatter is one {…} map, so its keys have no lines of their own.';
    return refuse('invalidFrontmatter', message, EDIT_AS_TEXT);
  }

  const revised = applySplices(source, planned.splices);
  const refused = checkResult(revised, before.values, planned.changed);
  if (refused) return refused;
  if (block) return text.slice(0, block.from) + revised + text.slice(block.to);
  const start = afterBom(text);
  return `${text.slice(0, start)}---${lineEnd}${revised}---${lineEnd}${text.slice(start)}`;
}

function checkResult(source: string, before: Values, changed: Plan['changed']): TextRefused | null {
  const after = parseYaml(source);
  if (after instanceof YamlFault) {
    const message = `The change would leave the frontmatter unreadable: ${after.message}.`;
    return refuse(after.code, message, EDIT_AS_TEXT);
  }
  const expected = new Map([...Object.entries(before), ...changed]);
  const wrong = [...expected.keys(), ...Object.keys(after.values)].find(
    (key) => !holds(after.values, key, expected.get(key)),
  );
  if (wrong === undefined) return null;
  const message = changed.has(wrong)
    ? `The way ${quote(wrong)} is written does not allow this change.`
    : `The change would also alter ${quote(wrong)}, which it does not name.`;
  return refuse('invalidFrontmatter', message, EDIT_AS_TEXT);
}

function holds(values: Values, key: string, value: unknown): boolean {
  return sameValue(Object.hasOwn(values, key) ? values[key] : undefined, value);
}
