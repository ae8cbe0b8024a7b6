import { parseFrontmatter } from '../frontmatter/read';
import { respell } from '../frontmatter/respell';
import { YamlFault } from '../frontmatter/yaml';
import { scanFile, type ScannedFile } from '../links/scan-file';
import { findWords, type FoundWords } from '../prose/words';
import { quote, refuse, type TextRefused } from '../refusal';
import { ESCAPERS } from '../syntax/written-string';
import { applySplices, MAX_GROWTH, shifted, type Splice } from '../text';

/** Refuses texts that could not be replaced in any note. */
export function checkReplacement(oldText: string, newText: string): TextRefused | undefined {
  if (oldText.trim() === '') return refuse('invalidArguments', 'oldText holds no word.');
  if (/[\r\n]/.test(oldText + newText)) {
    return refuse(
      'invalidArguments',
      'oldText and newText must each be within one line.',
      'Use apply_edits.',
    );
  }
  return undefined;
}

/** Replaces whole words in the prose of a note or canvas. It changes no link to a heading. */
export function replaceText(
  path: string,
  text: string,
  oldText: string,
  newText: string,
): string | TextRefused {
  // A link cannot stand inside another's text.
  const fitsLinks = !/[[\]]/.test(newText);
  const found = findWords(path, text, [oldText]).filter(
    ({ isLinkText }) => fitsLinks || !isLinkText,
  );
  if (found.length === 0 || oldText === newText) return text;
  if (found.length * (newText.length - oldText.length) > MAX_GROWTH) {
    return refuse('tooLarge', `Replacing ${quote(oldText)} would make ${path} too large.`);
  }
  const inCell = newText.replace(/(?<!\\)\|/g, '\\|');
  const inBody = found
    .filter(({ isProperty }) => !isProperty)
    .map(({ from, to, quoting, isInTable }) => {
      return { from, to, text: ESCAPERS[quoting](isInTable ? inCell : newText) };
    });
  const inProperties = propertySplices(
    text,
    found.filter(({ isProperty }) => isProperty),
    newText,
  );
  const result = applySplices(text, [...inProperties, ...inBody]);
  if (keepsStructure(scanFile(path, text), scanFile(path, result))) return result;
  const message = `${quote(newText)} would break a link, a tag, a heading or a property of ${path}.`;
  return refuse('invalidArguments', message, 'Use apply_edits.');
}

function propertySplices(text: string, found: FoundWords[], newText: string): Splice[] {
  const block = found.length > 0 ? parseFrontmatter(text) : null;
  if (!block || block.yaml instanceof YamlFault) return [];
  let next = 0;
  return block.yaml.strings.flatMap((string) => {
    const placed = shifted(string, block.from);
    const first = next;
    while ((found[next]?.from ?? Infinity) < placed.to) next++;
    const splices = found.slice(first, next).map(({ from, to }) => ({ from, to, text: newText }));
    return respell(text, placed, splices);
  });
}

/** The new text may add links and tags, but it must leave those that were there. */
function keepsStructure(old: ScannedFile, now: ScannedFile): boolean {
  const namesIn = ({ links, tags, values }: ScannedFile): string[] => [
    ...Object.keys(values ?? {}),
    ...links.map(({ target, fragment }) => `${target}#${fragment?.target}`),
    ...tags.map(({ name }) => name),
  ];
  const wanted = namesIn(old);
  const kept = namesIn(now).reduce((count, name) => count + Number(name === wanted[count]), 0);
  return now.complete && kept === wanted.length && now.headings.length === old.headings.length;
}
