import { BOM } from '#markdown';
import { withinBudget } from './budget';
import { mergeFrontmatter, splitNote, splitVersions, type Versions } from './frontmatter';
import { mergeLines } from './lines';
import { mergeWords } from './words';

/** A proposed edit. `args` are those of the call that made it, as the proposal's file has them. */
export interface ProposedEdit {
  before: string;
  after: string;
  args?: unknown;
}

/** The text with both sides' changes: `current` if it has them already, undefined on a conflict. */
export function mergeNote(before: string, after: string, current: string): string | undefined {
  const { texts, restore } = setLayoutAside([before, after, current]);
  const parts = splitVersions(texts);
  if (!parts) return undefined;
  const [old, proposed, saved] = parts;
  return withinBudget(() => {
    const head = mergeFrontmatter(old, proposed, saved);
    if (head === undefined) return undefined;
    const body = mergeLines(old.body, proposed.body, saved.body, mergeWords);
    if (body === undefined) return undefined;

    const merged = head + body;
    // Rules in the body that come to stand first would turn it into frontmatter.
    if (head === '' && splitNote(merged).head !== '') return undefined;
    const onlyLayoutProposed = texts[0] === texts[1];
    return merged === texts[2] && !onlyLayoutProposed ? current : restore(merged);
  });
}

/**
 * Takes the byte order mark, the kind of line end and the final line end off three versions, so
 * that an editor's change to these collides with nothing. `restore` puts the merged ones back.
 */
function setLayoutAside(versions: Versions<string>): {
  texts: Versions<string>;
  restore: (merged: string) => string;
} {
  const bom = choose(versions.map((text) => text.startsWith(BOM)));
  const bare = versions.map((text) => (text.startsWith(BOM) ? text.slice(1) : text));

  const hasCrlf = bare.map((text) => text.includes('\r\n'));
  const mixed = bare.some((text, at) => hasCrlf[at] && /(?<!\r)\n|\r\r\n/.test(text));
  const crlf = !mixed && choose(bare.map((text, at) => (text.includes('\n') ? hasCrlf[at] : null)));
  const unix = mixed ? bare : bare.map((text) => text.replaceAll('\r\n', '\n'));

  const lacksLastLineEnd = unix.map((text) => (text === '' ? null : !text.endsWith('\n')));
  return {
    texts: unix.map((text, at) => (lacksLastLineEnd[at] ? `${text}\n` : text)) as Versions<string>,
    restore: (merged) => {
      const text = choose(lacksLastLineEnd) && merged.endsWith('\n') ? merged.slice(0, -1) : merged;
      return (bom ? BOM : '') + (crlf ? text.replaceAll('\n', '\r\n') : text);
    },
  };
}

/** The value of the side that changed it. Null stands for a text that is too short to show one. */
function choose([before, after, current]: (boolean | null | undefined)[]): boolean {
  return (current === before ? (after ?? current) : (current ?? after ?? before)) ?? false;
}
