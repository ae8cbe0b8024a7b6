import { keyFor, type Values } from './frontmatter/values';
import { foldName } from './names';
import { quote, refuse, type TextRefused } from './refusal';

const NOT_IN_A_TAG =
  /[$+<=>^`|~]|[^\p{L}\p{M}\p{N}\p{S}\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\u{e0020}-\u{e007f}\p{Join_Control}_/-]/gu;
const NOT_A_DIGIT = /\P{Nd}/u;
/** Templater's `<% … %>`, and the `{{…}}` of Obsidian's templates. */
const TEMPLATE_CODE = /<%[^]*?(?:%>|$)|\{\{[^]*?(?:\}\}|$)/g;

export function withoutHash(tag: string): string {
  return tag.startsWith('#') ? tag.slice(1) : tag;
}

export function foldTag(tag: string): string {
  return foldName(withoutHash(tag));
}

/** The tag whose name starts at `from`, just after its `#`. */
export function tagAt(text: string, from: number): string | null {
  NOT_IN_A_TAG.lastIndex = from;
  const name = text.slice(from, NOT_IN_A_TAG.exec(text)?.index);
  // A combining mark straight after "#" makes the keycap emoji.
  return NOT_A_DIGIT.test(name) && !/^\p{M}/u.test(name) ? name : null;
}

/** Refuses a name, with or without its `#`, that would not be read as one tag. */
export function checkTag(name: string): TextRefused | undefined {
  const tag = withoutHash(name);
  if (isTag(tag)) return undefined;
  const hint =
    'A tag has letters, digits, emoji, symbols such as ★, "_", "-" and "/", and not only digits.';
  return refuse('invalidArguments', `${quote(tag)} is not a valid tag: ${faultIn(tag)}.`, hint);
}

function faultIn(tag: string): string {
  const [mark] = tag.match(NOT_IN_A_TAG) ?? [];
  if (mark !== undefined) return `it holds ${quote(mark)}`;
  if (tag === '') return 'it is empty';
  return NOT_A_DIGIT.test(tag) ? 'it starts with an accent' : 'it has only digits';
}

export function distinctTags(tags: readonly string[]): string[] {
  const spellings = new Map<string, string>();
  for (const tag of tags) {
    const folded = foldTag(tag);
    if (!spellings.has(folded)) spellings.set(folded, tag);
  }
  return [...spellings.values()];
}

export function splitTags(text: string): string[] {
  return text.split(/[\s,]+/).filter((tag) => withoutHash(tag) !== '');
}

/** Each item in the value of `tags` as text, whether or not it is a valid tag. */
export function tagItems(value: unknown): string[] {
  if (typeof value === 'string') return splitTags(value);
  return [value ?? []]
    .flat()
    .map((item) => (typeof item === 'string' ? item.trim() : JSON.stringify(item)));
}

/** Overwrites template code with `{`, which no tag holds. The offsets stay as they are. */
export function maskTemplateCode(text: string): string {
  return text.replace(TEMPLATE_CODE, (code) => code.replace(/[^\0]/g, '{'));
}

/** What the value of `tags` lists, tag or not, without `#` and with template code masked. */
function listedNames(value: unknown): string[] {
  if (typeof value === 'string') return splitTags(maskTemplateCode(value)).map(withoutHash);
  const items = [value].flat().map((item) => {
    const isText = typeof item === 'string' || typeof item === 'boolean';
    return isText ? withoutHash(String(item).trim()).replaceAll('\0', ' ') : '';
  });
  // In a flow list, YAML has cut template code into several items at its commas.
  return items.length > 0 ? maskTemplateCode(items.join('\0')).split('\0') : [];
}

export function isTag(name: string): boolean {
  return tagAt(name, 0) === name;
}

export function frontmatterTags(values: Values | null): string[] {
  return listedNames(values?.[keyFor(values, 'tags')]).filter(isTag);
}
