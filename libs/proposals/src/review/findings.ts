// The one list of warnings, made from what the checks have found.
import { groupBy, parseFile } from '#markdown';
import { type Change, type Effect, textIn } from '../proposal';
import { spellingOf } from './link-forecast';
import type { Excerpt, Warning, WarningItem, WarningKind } from './warning';
import { clipped, count } from './wording';

export interface Finding extends WarningItem {
  kind: WarningKind;
  /** `text` is a link in the file, whose line is looked up only if the finding is shown. */
  isLink?: true;
  /** For `reveals`: the labels of the keys. */
  keys?: string[];
}

/** The most that one warning holds. */
export interface Bounds {
  items: number;
  paths: number;
  characters: number;
}

export const BOUNDS = {
  person: { items: 100, paths: 1000, characters: 2000 },
  /** All ten kinds together leave room in an answer over MCP. */
  agent: { items: 5, paths: 10, characters: 160 },
} satisfies Record<string, Bounds>;

const MAX_KEYS = 5;

/** Gravest first. */
const SENTENCES: Record<WarningKind, (found: Finding[], files: number) => string> = {
  reveals(found) {
    const labels = [...new Set(found.flatMap(({ keys = [] }) => keys))];
    const names = labels.slice(0, MAX_KEYS).join(', ') + (labels.length > MAX_KEYS ? ', …' : '');
    return `Accepting shows ${count(labels.length, 'key')} something that is hidden from ${labels.length === 1 ? 'it' : 'them'} now: ${names}`;
  },
  textLost: ({ length }, files) =>
    `Text is lost: ${count(length, 'passage')} in ${count(files, 'note')}`,
  changedInMove: ({ length }) =>
    `Text is altered on its way to another note: ${count(length, 'line')}`,
  invalidSyntax: (_, files) =>
    `The properties of ${count(files, 'note')} cannot be read afterwards`,
  invisibleText: ({ length }) => `Invisible characters are added in ${count(length, 'place')}`,
  danglingLinks: ({ length }, files) =>
    `${count(length, 'link')} in ${count(files, 'file')} will be left dangling`,
  divertedLinks: ({ length }) => `${count(length, 'link')} will lead somewhere else`,
  brokenLinks: ({ length }) => `${count(length, 'new link')} will lead nowhere`,
  leftBehind: (_, files) => `This passes over ${count(files, 'file')} that it should cover`,
  mentions: (_, files) =>
    `An old name stays in ${count(files, 'file')}, where Lettuce does not rewrite it`,
};

export function placeIn({ path, newPath = path }: Change, line: number): WarningItem {
  return { path: newPath, side: 'after', line };
}

export function warningsOf(
  effect: Pick<Effect, 'changes'>,
  findings: Finding[],
  bounds: Bounds,
): Warning[] {
  if (findings.length === 0) return [];
  const byKind = groupBy(findings, ({ kind }) => kind);
  const itemOf = itemBuilder(effect.changes, bounds);
  return (Object.keys(SENTENCES) as WarningKind[]).flatMap((kind) => {
    const found = byKind.get(kind);
    if (!found) return [];
    const paths = [...new Set(found.flatMap(({ path, becomes }) => [path, becomes?.path ?? path]))];
    const items = found.slice(0, bounds.items).map(itemOf);
    const omitted = found.length - items.length;
    const text = SENTENCES[kind](found, paths.length);
    return {
      kind,
      text,
      paths: paths.slice(0, bounds.paths),
      items,
      ...(omitted > 0 && { omitted }),
    };
  });
}

/** Makes a function that gives a finding its change and its line, and clips its texts. */
function itemBuilder(changes: Change[], { characters }: Bounds): (finding: Finding) => WarningItem {
  const positions = { before: new Map<string, number>(), after: new Map<string, number>() };
  for (const [at, { operation, path, newPath = path }] of changes.entries()) {
    if (operation !== 'create') positions.before.set(path, at);
    if (operation !== 'delete') positions.after.set(newPath, at);
  }
  const placed = ({ path, side, line, text }: Excerpt): Excerpt => {
    const change = positions[side ?? 'before'].get(path) ?? positions.after.get(path);
    return { path, change, side, line, text: text && clipped(text, characters) };
  };
  let parsed: { change: Change; lines: Map<string, number> } | undefined;
  const lineOfLink = (change: Change, link = ''): number | undefined => {
    if (parsed?.change !== change) {
      const { links } = parseFile(change.path, textIn(change.after) ?? '');
      parsed = {
        change,
        lines: new Map(links.toReversed().map((each) => [spellingOf(each), each.line])),
      };
    }
    return parsed.lines.get(link);
  };
  return (finding) => {
    const { detail, becomes, isLink, text } = finding;
    const item = placed(finding);
    const change = changes[item.change ?? -1];
    const line = isLink && change && lineOfLink(change, text);
    return {
      ...item,
      ...(line && { side: 'after', line }),
      detail: detail && clipped(detail, characters),
      becomes: becomes && placed(becomes),
    };
  };
}
