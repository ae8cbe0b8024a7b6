// How a link's fragment names a heading.
import { addTo, remembering } from '../maps';
import { foldName } from '../names';

/** All the headings of a note that a link can name, in order. */
export type Outline = readonly { level: number; text: string }[];

/** A heading is known by its text, and by how many above it have the very same. */
export interface HeadingName {
  text: string;
  nth: number;
}

const IGNORED = /[\s!"#$%&()*+,./:;<=>?@[\\\]^`{|}~]+/g;
const NOT_IN_A_LINK = /[#:[\\\]^|]|%%/g;
/** Code, which is shown as written, or markup that is not shown: a destination, a tag, emphasis. */
const MARKUP = /(`[^`]*`)|\]\([^()]*\)|<\/?[a-z][^<>]*>|\b__?([^_]+)__?\b/gi;
const NOT_IN_A_SLUG = /[^\p{L}\p{M}\p{Nd}\p{Nl}\p{Pc} -]/gu;
const HEADING_LEVELS = 6;

/** Equal for headings that Obsidian's links cannot tell apart: it ignores case and most punctuation. */
export function headingKey(heading: string): string {
  const folded = foldName(heading);
  return folded.replace(IGNORED, ' ').trim() || linkTextOf(folded);
}

/** The heading as a link names it: without the marks that mean something in a link. */
export function linkTextOf(heading: string): string {
  return heading.replace(NOT_IN_A_LINK, ' ').replace(/\s+/g, ' ').trim();
}

/** The heading as GitHub names it in a URL: `old-bark` for "Old bark!". */
export function slugOf(heading: string): string {
  return heading
    .replace(MARKUP, '$1$2')
    .toLowerCase()
    .replace(NOT_IN_A_SLUG, '')
    .replaceAll(' ', '-');
}

/** The names in `Parent#Child`, outermost first. None if there are more than can be nested. */
export function splitFragment(fragment: string): string[] {
  const names = fragment.split('#', HEADING_LEVELS + 1);
  return names.length > HEADING_LEVELS ? [] : names.filter((name) => name.trim() !== '');
}

export function namesOf(outline: Outline): HeadingName[] {
  const counts = new Map<string, number>();
  return outline.map(({ text }) => {
    const nth = counts.get(text) ?? 0;
    counts.set(text, nth + 1);
    return { text, nth };
  });
}

export interface Entry extends HeadingName {
  level: number;
  key: string;
  /** GitHub numbers the repeats of a slug: `notes`, `notes-1`, `notes-2`. */
  slug: string;
  parent?: Entry;
}

const indexes = new WeakMap<Outline, OutlineIndex>();

/** Finds the one heading that a fragment leads to. */
export class OutlineIndex {
  private readonly byText = new Map<string, Entry[]>();
  private readonly bySlug = new Map<string, Entry>();
  /** Each heading is under its key, and under `${ancestor's key}\n${key}` for each ancestor. */
  private readonly byKeys = new Map<string, Entry[]>();
  /** For the headings that hold a `#` of their own. */
  private readonly byFoldedText = new Map<string, Entry>();

  /** The heading for each name in the fragment. The last is where it leads; none if nowhere. */
  readonly resolve = remembering((fragment): Entry[] => {
    const folded = foldName(fragment.trim());
    const keys = splitFragment(folded).map(headingKey);
    const whole = this.byFoldedText.get(folded);
    if (whole) return [whole];
    for (const entry of this.byKeys.get(keys.slice(-2).join('\n')) ?? []) {
      const chain = chainTo(entry, keys);
      if (chain.length === keys.length) return chain;
    }
    const slugged = this.bySlug.get(folded);
    return slugged ? [slugged] : [];
  });

  static of(outline: Outline): OutlineIndex {
    const index = indexes.get(outline) ?? new OutlineIndex(outline);
    indexes.set(outline, index);
    return index;
  }

  private constructor(outline: Outline) {
    const slugCounts = new Map<string, number>();
    let parent: Entry | undefined;
    for (const { level, text } of outline) {
      while (parent && parent.level >= level) parent = parent.parent;
      const [key, plain, folded] = [headingKey(text), slugOf(text), foldName(text)];
      const count = slugCounts.get(foldName(plain)) ?? 0;
      slugCounts.set(foldName(plain), count + 1);
      const slug = count === 0 ? plain : `${plain}-${count}`;
      const entry = { text, nth: this.byText.get(text)?.length ?? 0, level, key, slug, parent };
      addTo(this.byText, text, entry);
      addTo(this.byKeys, key, entry);
      for (let above = parent; above; above = above.parent) {
        addTo(this.byKeys, `${above.key}\n${key}`, entry);
      }
      if (!this.bySlug.has(foldName(slug))) this.bySlug.set(foldName(slug), entry);
      if (text.includes('#') && !this.byFoldedText.has(folded))
        this.byFoldedText.set(folded, entry);
      parent = entry;
    }
  }

  named({ text, nth }: HeadingName): Entry | undefined {
    return this.byText.get(text)?.[nth];
  }

  leadsTo(fragment: string, entry: Entry): boolean {
    return this.resolve(fragment).at(-1) === entry;
  }

  /** The shortest `Parent#Child` fragment that leads to the heading. Undefined if none does. */
  fragmentFor(entry: Entry): string | undefined {
    let fragment = linkTextOf(entry.text);
    for (let above = entry.parent; !this.leadsTo(fragment, entry); above = above.parent) {
      if (!above) return undefined;
      fragment = `${linkTextOf(above.text)}#${fragment}`;
    }
    return fragment;
  }
}

/** The entry and those above it that have the last of these keys, in order. */
function chainTo(entry: Entry, keys: readonly string[]): Entry[] {
  const chain = [entry];
  for (let above = entry.parent; above; above = above.parent) {
    if (above.key === keys[keys.length - 1 - chain.length]) chain.unshift(above);
  }
  return chain;
}
