// Old names that stay where Lettuce does not rewrite: in code, queries, plain paths and settings.
import {
  foldName,
  isWithin,
  lastPart,
  linksIn,
  looseLinksIn,
  mentionsIn,
  type Move,
  nameKey,
  unfollowedIn,
} from '#markdown';
import { type Effect, textIn } from '../proposal';
import type { Work } from '../work';
import { lineAt } from './changed-lines';
import { type Finding, placeIn } from './findings';
import { type Link, type LinkForecast, type LinkIndex, spellingOf } from './link-forecast';
import type { OldName } from './old-names';

/** A file or a folder that one of Obsidian's settings names, or a search that it holds. */
export type Setting = { file: string } & ({ path: string } | { query: string });

/** With more names than this, one pass over all notes is quicker than a search for each. */
const MAX_LOOKED_UP = 200;
/** Code, HTML, formulas and comments, in which a link is not rewritten. */
const MAY_HIDE_LINKS = /[`<$]|~~~|%%|\(\\?["']|^(?: {4}|\t)/m;
/** The strings of a query but a column's title, and what follows a search operator. */
const QUERY_NAMES = [
  /(?<=(\bAS\s+)?)"([^"\n\\]{1,1024})\\?"/gi,
  /()'([^'"\n]{1,1024})'/g,
  /()\b(?:path|folder|file):\s?([^\s"'()]{1,1024})/g,
  /()\b(?:path|folder|filename) (?:includes|does not include) ([^\n)]{1,1024})/g,
];

export function* findMentions(
  effect: Effect,
  oldNames: OldName[],
  forecast: LinkForecast,
  vault: { index: LinkIndex; settings(): Setting[] },
): Work<{ inFiles: Finding[]; inSettings: Finding[] }> {
  const { index } = vault;
  const names = yield* namesToLookUp(effect, oldNames, forecast);
  if (names.size === 0) return { inFiles: [], inSettings: [] };
  const old = new NameFinder(effect, oldNames, forecast);
  const findings: Finding[] = [];
  const naming =
    names.size > MAX_LOOKED_UP ? new Set(index.allNotes()) : yield* lookUp(names, index);
  for (const path of naming) {
    const text = forecast.changeTo(path)
      ? undefined
      : old.firstIn(path, path, index.textOf(path) ?? '');
    if (text !== undefined) findings.push({ kind: 'mentions', path, text });
    yield;
  }
  for (const change of effect.changes) {
    const { path, newPath = path, before } = change;
    const after = textIn(change.after) ?? '';
    // The index knows only the old text, and a relative link need not name the folder.
    const mayName = naming.has(path) || after !== textIn(before) || after.includes('./');
    const text = mayName ? old.firstIn(path, newPath, after) : undefined;
    if (text !== undefined) {
      const line = lineAt(after, after.lastIndexOf(text));
      findings.push({ kind: 'mentions', ...placeIn(change, line), text });
    }
    yield;
  }
  const inSettings = vault.settings().flatMap((setting): Finding | [] => {
    const text = old.inSetting(setting);
    return text === undefined ? [] : { kind: 'mentions', path: setting.file, text };
  });
  return { inFiles: findings.sort((a, b) => (a.path < b.path ? -1 : 1)), inSettings };
}

/** Finds the names that an effect makes outdated. */
class NameFinder {
  /** The folded paths of the files that move or are deleted. */
  private readonly gone: Set<string>;
  /** The `nameKey`s of those files, and of the notes that lose a heading's name. */
  private readonly keys: Set<string>;
  private readonly folders: string[];
  private readonly patterns: RegExp[];

  constructor(
    { changes, redirects, headings }: Effect,
    oldNames: OldName[],
    private readonly forecast: LinkForecast,
  ) {
    const leaving = changes.filter(({ after, newPath }) => !after || newPath);
    const retitled = headings.map(({ path }) => forecast.relocation.oldPathOf(path));
    this.gone = new Set(leaving.map(({ path }) => foldName(path)));
    this.keys = new Set(
      [...this.gone, ...redirects.map(({ path }) => path), ...retitled].map(nameKey),
    );
    this.folders = oldNames.flatMap(({ kind, name }) => (kind === 'folder' ? foldName(name) : []));
    this.patterns = oldNames.filter(({ kind }) => kind !== 'folder').map(patternFor);
  }

  /** Obsidian updates its settings only for what it moves itself. */
  inSetting(setting: Setting): string | undefined {
    if ('query' in setting) return this.firstInQuery(setting.query);
    const path = foldName(setting.path);
    const isGone = this.gone.has(path) || this.gone.has(`${path}.md`) || this.isInFolder(path);
    return isGone ? setting.path : undefined;
  }

  /** The first such name in a file that is at `path` now, and at `newPath` afterwards. */
  firstIn(path: string, newPath: string, text: string): string | undefined {
    const isOutdated = (link: Link): boolean => {
      if (!this.keys.has(nameKey(link.target))) return false;
      const [before, after] = [
        this.forecast.destinationOf('before', link, path),
        this.forecast.destinationOf('after', link, newPath),
      ];
      const meant = this.forecast.relocation.follow(link.target, path)?.to;
      return before.file !== null && (after.file !== meant || (before.works && !after.works));
    };
    const link = MAY_HIDE_LINKS.test(text)
      ? unrewritten(path, text, looseLinksIn(text).filter(isOutdated))
      : undefined;
    if (link) return spellingOf(link);
    if (this.keys.size === 0 && !this.patterns.some((pattern) => pattern.test(text)))
      return undefined;
    const { files, queries } = unfollowedIn(path, text);
    const code = queries.join('\n');
    // A base's `link("…")` is rewritten like any link.
    const linked = new Set(looseLinksIn(code).map(({ target }) => target));
    const quoted = QUERY_NAMES.flatMap((pattern) => [...code.matchAll(pattern)]).flatMap(
      ([, title, name = '']) => (title || linked.has(name) ? [] : name.trim()),
    );
    return (
      files.find((target) => isOutdated({ target }) || this.folders.includes(asFolder(target))) ??
      quoted.find((name) => this.isInFolder(name) || isOutdated({ target: name })) ??
      this.firstInQuery(code)
    );
  }

  private firstInQuery(code: string): string | undefined {
    return this.patterns.map((pattern) => pattern.exec(code)?.[0]).find(Boolean);
  }

  private isInFolder(path: string): boolean {
    return this.folders.some((folder) => isWithin(asFolder(path), folder));
  }
}

function asFolder(path: string): string {
  return foldName(path).replace(/^\/|\/$/g, '');
}

/** One of the links that the text has more often than the parser finds it. */
function unrewritten(path: string, text: string, loose: Link[]): Link | undefined {
  if (loose.length === 0) return undefined;
  const parsed = new Map<string, number>();
  for (const { target, fragment } of linksIn(path, text)) {
    const spelling = spellingOf({ target, fragment: fragment?.split('#').at(-1) });
    parsed.set(spelling, (parsed.get(spelling) ?? 0) + 1);
  }
  const extra = loose.filter((link) => {
    const left = parsed.get(spellingOf(link)) ?? 0;
    parsed.set(spellingOf(link), left - 1);
    return left <= 0;
  });
  const keys = new Set(extra.map(({ target }) => nameKey(target)));
  return keys.size > 0 && mentionsIn(path, text, keys) ? extra[0] : undefined;
}

/** Finds a tag, a property or words in a query. */
function patternFor({ kind, name: plain }: OldName): RegExp {
  const name = plain.replace(/[$()*+./?[\\\]^{|}]/g, String.raw`\$&`);
  const edge = String.raw`[\p{L}\p{N}_-]`;
  if (kind === 'tag') {
    return new RegExp(
      String.raw`#?${name}(?!${edge})(?<=(?:#|tag:|tags?\b.{0,80}["'])${name})`,
      'iu',
    );
  }
  // At the start of a line and before a colon, a word is one of a base's own keys.
  const isKey = String.raw`(?<=^[ -]{0,40}${name}):`;
  return new RegExp(String.raw`(?<!${edge}|#|file\.)${name}(?!${edge}|${isKey})`, 'mu');
}

/** The words to search for: a note that names something outdated has one of them. */
function* namesToLookUp(
  effect: Effect,
  oldNames: OldName[],
  forecast: LinkForecast,
): Work<Set<string>> {
  const { changes, redirects, headings } = effect;
  const names = new Set([
    ...oldNames.map(({ kind, name }) => (kind === 'folder' ? lastPart(name) : name)),
    ...redirects.map(({ path }) => nameKey(path)),
    ...headings.map(({ path }) => nameKey(forecast.relocation.oldPathOf(path))),
  ]);
  for (const { path, newPath, after } of changes) {
    if (newPath) names.add(nameInOutdatedLinks({ from: path, to: newPath }, effect, forecast));
    else if (!after) names.add(nameKey(path));
    yield;
  }
  return names;
}

/** If a file moves with its folder and has no namesake, only links that name the folder break. */
function nameInOutdatedLinks(
  { from, to }: Move,
  { folders }: Effect,
  forecast: LinkForecast,
): string {
  const key = nameKey(from);
  const folder = folders.find(
    ({ path, newPath }) => from.startsWith(`${path}/`) && to === newPath + from.slice(path.length),
  );
  const name = folder && forecast.relocation.filesNamed(key).length === 1 && lastPart(folder.path);
  return name && /[\p{L}\p{N}]/u.test(name) ? name : key;
}

function* lookUp(keys: Set<string>, index: LinkIndex): Work<Set<string>> {
  const paths = new Set<string>();
  for (const key of keys) {
    for (const name of new Set([key, encodeURI(key.toWellFormed())])) {
      for (const path of index.notesNaming(name)) paths.add(path);
    }
    yield;
  }
  return paths;
}
