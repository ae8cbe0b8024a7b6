import { withinBudget } from './budget';
import { mergeFrontmatter, splitNote, splitVersions } from './frontmatter';
import { setLayoutAside } from './layout';
import { mergeLines } from './lines';
import { mergeWords } from './words';

/** The text with both sides' changes: `current` if it has them already, undefined on a conflict. */
export function mergeNote(before: string, after: string, current: string): string | undefined {
  const { texts, restore } = setLayoutAside([before, after, current]);
  const parts = splitVersions(texts);
  if (!parts) return undefined;
  const [old, proposed, saved] = parts;
  return withinBudget((spend) => {
    const head = mergeFrontmatter(old, proposed, saved, spend);
    if (head === undefined) return undefined;
    const body = mergeLines(old.body, proposed.body, saved.body, spend, mergeWords);
    if (body === undefined) return undefined;

    const merged = head + body;
    // Rules in the body that come to stand first would turn it into frontmatter.
    if (head === '' && splitNote(merged).head !== '') return undefined;
    const onlyLayoutProposed = texts[0] === texts[1];
    return merged === texts[2] && !onlyLayoutProposed ? current : restore(merged);
  });
}
