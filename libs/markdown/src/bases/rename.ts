// Makes a `.base` file, and the fenced `base` blocks of a note, follow a rename.
import { isMap, isScalar, isSeq, type ParsedNode } from 'yaml';
import { bodyStartOf } from '../frontmatter/read';
import { respell } from '../frontmatter/respell';
import { keyName, parseYaml, writtenString, YamlFault } from '../frontmatter/yaml';
import { foldName, isBase, isCanvas } from '../names';
import { refuse, type TextRefused } from '../refusal';
import { fencesIn } from '../syntax/fences';
import { parseLeaves } from '../syntax/leaves';
import { locator } from '../syntax/written-string';
import { afterBom, applySplices, shifted, type Splice } from '../text';
import { renameFolderIn, renamePropertyIn, renameTagsIn } from './formula';

/** The splices for a string's value. `place` is the keys that lead to it, such as `views/sort/property`. */
type Rename = (value: string, place: string) => Splice[];

/** In a place, `:` stands for a key itself and not its value. */
const FORMULA = /^(?:(?:views\/)?filters(?:\/(?:and|or|not))*|formulas\/(?!:$).*)$/s;
const PROPERTY =
  /^(?:(?:properties|display)\/:|views\/(?:order|image|groupBy|(?:sort|groupBy)\/(?:property|column)|(?:columnSize|summaries)\/:))$/;
/** A view's other options, such as a map's `coordinates`, name a property only after `note.`. */
const OPTION = /^views\/(?!name$)[^/]+$/;

/** False if the file is sure to hold no base. */
export function mayHoldBase(path: string, text: string): boolean {
  return isBase(path) || (!isCanvas(path) && /(?:```|~~~)[ \t]*base/i.test(text));
}

export function renameTagsInBases(
  path: string,
  text: string,
  rename: (tag: string) => string | undefined,
): string | TextRefused {
  return renameInBases(path, text, (value, place) =>
    FORMULA.test(place) ? renameTagsIn(value, rename) : [],
  );
}

export function renameFolderInBases(
  path: string,
  text: string,
  folder: string,
  newPath: string,
): string | TextRefused {
  return renameInBases(path, text, (value, place) =>
    FORMULA.test(place) ? renameFolderIn(value, folder, newPath) : [],
  );
}

export function renamePropertyInBases(
  path: string,
  text: string,
  key: string,
  newKey: string,
): string | TextRefused {
  return renameInBases(path, text, (value, place) => {
    if (FORMULA.test(place)) return renamePropertyIn(value, key, newKey);
    const from = value.startsWith('note.') ? 'note.'.length : 0;
    const namesProperty = PROPERTY.test(place) || (from > 0 && OPTION.test(place));
    const isIt = namesProperty && foldName(value.slice(from)) === foldName(key);
    return isIt ? [{ from, to: value.length, text: newKey }] : [];
  });
}

function renameInBases(path: string, text: string, rename: Rename): string | TextRefused {
  if (!mayHoldBase(path, text)) return text;
  const start = isBase(path) ? afterBom(text) : bodyStartOf(text);
  const body = text.slice(start);
  const bases = isBase(path)
    ? [{ from: 0, code: body }]
    : fencesIn(body, parseLeaves(body).leaves).filter(({ language }) => language === 'base');
  const all: Splice[] = [];
  for (const { from: offset, code } of bases) {
    const yaml = parseYaml(code);
    const splices = yaml instanceof YamlFault ? [] : splicesIn(code, yaml.root, '', rename);
    if (splices.length > 0 && parseYaml(applySplices(code, splices)) instanceof YamlFault) {
      return refuse(
        'invalidArguments',
        `A base in ${path} would no longer parse with the new name, or would have it twice.`,
      );
    }
    for (const splice of splices) all.push(shifted(splice, start + offset));
  }
  return applySplices(text, all);
}

function splicesIn(
  source: string,
  node: ParsedNode | null,
  place: string,
  rename: Rename,
): Splice[] {
  if (isSeq(node)) return node.items.flatMap((item) => splicesIn(source, item, place, rename));
  if (isMap(node)) {
    const prefix = place && `${place}/`;
    return node.items.flatMap(({ key, value }) => [
      ...splicesIn(source, key, `${prefix}:`, rename),
      ...splicesIn(source, value, prefix + keyName(key, source), rename),
    ]);
  }
  if (!isScalar(node)) return [];
  const string = writtenString(source, node);
  const locate = locator(source, string);
  const splices = rename(string.value, place).map(({ from, to, text }) => ({
    from: locate(from, 'start'),
    to: locate(to, 'end'),
    text,
  }));
  return respell(source, string, splices);
}
