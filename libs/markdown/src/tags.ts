import { foldName } from './names';
import { quote, refuse, type TextRefused } from './refusal';

const NOT_IN_A_TAG =
  /[^\p{L}\p{M}\p{N}\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\u{e0020}-\u{e007f}\p{Join_Control}_/-]/gu;
const NOT_A_DIGIT = /\P{Nd}/u;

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
  if (tagAt(tag, 0) === tag) return undefined;
  const hint = 'A tag has letters, digits, emoji, "_", "-" and "/", and not only digits.';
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

/** The key that holds a property, such as `tags` or `Tags`. */
export function keyFor(values: Record<string, unknown>, name: string): string {
  if (Object.hasOwn(values, name)) return name;
  return Object.keys(values).find((key) => key.toLowerCase() === name) ?? name;
}

export function splitTags(text: string): string[] {
  return text.split(/[\s,]+/).filter((tag) => withoutHash(tag) !== '');
}

export function frontmatterTags(values: Record<string, unknown> | null): string[] {
  const value = values?.[keyFor(values, 'tags')];
  const items: unknown[] = typeof value === 'string' ? splitTags(value) : [value].flat();
  return items
    .filter((item) => typeof item === 'string' || typeof item === 'boolean')
    .map((item) => withoutHash(String(item).trim()))
    .filter((tag) => NOT_A_DIGIT.test(tag) && !/^(?:\{\{|<%|%>)/.test(tag));
}
