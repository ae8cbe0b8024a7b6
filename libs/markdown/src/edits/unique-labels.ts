import { type Definition, foldLabel, labelsIn } from '../links/labels';
import { applySplices, outside, type Splice } from '../text';

/**
 * Text that is to be added to a note, with another name for each footnote or reference label that
 * both define. A definition that the note has already, word for word, is left out.
 */
export function withUniqueLabels(content: string, note: string): string {
  if (!content.includes(']:') || !note.includes(']:')) return content;
  const [added, own] = [labelsIn(content), labelsIn(note)];
  const defined = new Map(own.definitions.toReversed().map((each) => [each.label, each]));
  const taken = new Set(
    [added, own]
      .flatMap(({ uses, definitions }) => [...uses, ...definitions])
      .map(({ label }) => label),
  );
  const freeName = freeNameFinder(taken);
  const names = new Map<string, string>();
  const repeats: Splice[] = [];
  for (const definition of added.definitions) {
    const { label, from, to, lines } = definition;
    const existing = defined.get(label);
    if (!existing || names.has(label)) continue;
    const meaning = meaningOf(definition, content);
    // Brackets in a definition may be labels too, which mean something else in the note.
    if (meaning === meaningOf(existing, note) && !meaning.includes('['))
      repeats.push({ ...lines, text: '' });
    else names.set(label, freeName(content.slice(from, to)));
  }
  const renames = [...added.uses, ...added.definitions].flatMap((each): Splice[] => {
    const { from, to, label } = each;
    const name = names.get(label);
    if (name === undefined) return [];
    if (!('isShown' in each && each.isShown)) return [{ from, to, text: name }];
    // The text that shows stays, so `[label]` and `[label][]` become `[label][name]`.
    const end = content.startsWith('][]', to) ? to + 2 : to;
    return [{ from: to, to: end, text: `][${name}` }];
  });
  if (repeats.length === 0) return applySplices(content, renames);
  const kept = outside(
    repeats.map(({ from, to }) => ({ from, to: to - 1 })),
    renames.sort((a, b) => a.from - b.from),
  );
  return applySplices(content, [...kept, ...repeats]).trimEnd();
}

function meaningOf({ to, lines }: Definition, text: string): string {
  return text
    .slice(to + 2, lines.to)
    .trim()
    .replace(/\s+/g, ' ');
}

/** A numeric label becomes the first free number, and `name` becomes `name-2`. */
function freeNameFinder(taken: Set<string>): (label: string) => string {
  const counts = new Map<string, number>();
  return (label) => {
    const stem = /^\^?\d+$/.test(label) ? label.replace(/\d+/, '') : `${label}-`;
    let count = counts.get(stem) ?? 2;
    while (taken.has(foldLabel(stem + count))) count++;
    counts.set(stem, count);
    taken.add(foldLabel(stem + count));
    return stem + count;
  };
}
