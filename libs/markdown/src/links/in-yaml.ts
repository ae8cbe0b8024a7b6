import type { Values } from '../frontmatter/values';
import { parseYaml, YamlFault } from '../frontmatter/yaml';
import { scanInline } from '../syntax/inline';
import { mapParts, shiftLink, wikilink, type Link } from '../syntax/link';
import { placeLinks, type WrittenString } from '../syntax/written-string';

interface ScannedYaml {
  values: Values | null;
  links: Link[];
}

const MAY_HOLD_LINK = /\[|(?:[lL]ink|linksTo|file|image)\(/;
const LINK_CALL =
  /((?:(?<![\w.])(?:link|file|image)|\.(?:hasLink|linksTo))\(\s*(["']))((?:(?!\2)[^\\\n]|\\.){1,2000})\2\s*[,)]/g;

export function scanFrontmatter(source: string, offset: number): ScannedYaml {
  return scanYaml(source, offset, (value) =>
    scanInline(value).links.filter(({ kind }) => kind !== 'html'),
  );
}

export function scanBase(source: string, offset: number): ScannedYaml {
  return scanYaml(source, offset, (value) => {
    const wikilinks = scanInline(value).links.filter(({ kind }) => kind === 'wiki');
    return wikilinks.concat(linkCalls(value)).sort((a, b) => a.from - b.from);
  });
}

function scanYaml(source: string, offset: number, linksIn: (value: string) => Link[]): ScannedYaml {
  const yaml = parseYaml(source);
  const { values, strings } =
    yaml instanceof YamlFault ? { values: null, strings: guessStrings(source) } : yaml;
  const links = strings
    .filter(({ value }) => MAY_HOLD_LINK.test(value))
    .flatMap((string) => placeLinks(source, string, linksIn(string.value)))
    .map((link) => shiftLink(link, offset));
  return { values, links };
}

/** Broken YAML, as in a template, is taken line by line, each quoted as its value starts. */
function guessStrings(source: string): WrittenString[] {
  const strings: WrittenString[] = [];
  for (const { 0: line, index: from } of source.matchAll(/[^\r\n]+/g)) {
    if (!MAY_HOLD_LINK.test(line) || line.trimStart().startsWith('#')) continue;
    const opening = /(?:^ *-|: ) *\[? *(['"])/.exec(line.slice(0, 300));
    const to = from + line.length;
    if (opening?.[1] === "'") {
      const start = opening.index + opening[0].length;
      // A lone quote mark ends one string or starts the next.
      for (const part of line.slice(start).matchAll(/(?:[^']|''){1,5000}/g)) {
        const at = from + start + part.index;
        const value = part[0].replaceAll("''", "'");
        strings.push({ from: at, to: at + part[0].length, value, quoting: 'single' });
      }
    } else strings.push({ from, to, value: line, quoting: opening ? 'double' : 'none' });
  }
  return strings;
}

/** The links that a base's formulas make with `link("Note")`, `file.hasLink("Note")` and the like. */
export function linkCalls(formula: string): Link[] {
  const links: Link[] = [];
  for (const { 1: opening = '', 2: mark = '', 3: written = '', index } of formula.matchAll(
    LINK_CALL,
  )) {
    const link = written.includes('[[') ? null : wikilink(written, index + opening.length);
    if (!link) continue;
    const spell = (target: string): string =>
      target.replaceAll('\\', '\\\\').replaceAll(mark, `\\${mark}`);
    const unescaped = mapParts(link, (part) => ({
      ...part,
      target: part.target.replace(/\\(.)/g, '$1'),
      spell,
    }));
    links.push({ ...unescaped, kind: 'formula' });
  }
  return links;
}
