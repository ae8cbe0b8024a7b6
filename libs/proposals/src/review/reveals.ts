// What accepting would show to keys from which it is hidden now.
import {
  foldName,
  linksIn,
  type Move,
  type PathMap,
  type Relocation,
  resolveLink,
  rewriteLinks,
} from '#markdown';
import type { VaultFacts } from '../facts';
import { Access } from '../keys/access';
import type { Key } from '../keys/key';
import { followMoves } from '../keys/rule-moves';
import { type Change, type Effect, loneMove, pathMapOf, textIn } from '../proposal';
import { isRefused } from '../refusal';
import type { Work } from '../work';
import { type Copy, findCopies } from './copies';
import type { Finding } from './findings';
import { type Link, LinkForecast, type LinkIndex, spellingOf } from './link-forecast';
import type { TextTrace } from './trace/trace-text';

type Vault = Pick<VaultFacts, 'files' | 'stillHidden'>;

/** The text and the names that a proposal takes from one file into others. They depend on no key. */
export interface Flows {
  /** `from` is a path before the change, and `to` are paths after it. */
  text: { from: string; to: readonly string[] }[];
  /** A rewritten link in the file at `to` spells out more of the file at `from`. Both are paths afterwards. */
  names: Move[];
  copies: Copy[];
  /** The headings of the notes in which some are renamed, by which other notes' links are rewritten. */
  outlines: PathMap['outlines'];
}

/** What one key sees, before and after. */
export interface KeyView {
  label: string;
  before(path: string): boolean;
  after(path: string): boolean;
  revealed: Move[];
}

export function* flowsOf(
  effect: Effect,
  traces: Map<Change, TextTrace>,
  index: LinkIndex,
): Work<Flows> {
  // A copy, since a heading that was cut from a text would keep all of that text in memory.
  const outlines = structuredClone(pathMapOf(effect).outlines);
  const flows: Flows = { text: [], names: [], copies: yield* findCopies(effect, index), outlines };
  const gaining = new Set<string>();
  let relocation: Relocation | undefined;
  for (const [{ path, newPath = path, before, after, linksOnly }, { receivers, lines }] of traces) {
    if (receivers.length > 0) flows.text.push({ from: path, to: receivers });
    if (lines.added > 0 && !linksOnly) gaining.add(newPath);
    if (!effect.isChangeset || !before || lines.added === 0) continue;
    relocation ??= new LinkForecast(effect, index).relocation;
    if (relocation.keys.size === 0) continue;
    const note = { path: newPath, before: textIn(before) ?? '', after: textIn(after) ?? '' };
    for (const from of newlyNamed(note, relocation)) flows.names.push({ from, to: newPath });
    yield;
  }
  // A merge may retell the text in words that cannot be traced.
  for (const { path, redirectTo } of effect.redirects) {
    if (gaining.has(redirectTo)) flows.text.push({ from: path, to: [redirectTo] });
  }
  return flows;
}

/** Reads none of the effect's texts, which the list does not keep: `flows` has what they tell. */
export function* findReveals(
  effect: Effect,
  flows: Flows,
  views: KeyView[],
  index: LinkIndex,
): Work<Finding[]> {
  if (views.length === 0) return [];
  const findings = new Map<string, Finding & { keys: string[] }>();
  const report = ({ label }: KeyView, path: string, detail: string): void => {
    const finding = findings.get(`${path}\n${detail}`) ?? {
      kind: 'reveals',
      path,
      detail,
      keys: [],
    };
    findings.set(`${path}\n${detail}`, finding);
    if (!finding.keys.includes(label)) finding.keys.push(label);
  };
  const names = [...flows.names, ...(yield* namedElsewhere(effect, flows, views, index))];
  for (const view of views) {
    for (const { from, to } of view.revealed) report(view, from, `moves to ${to}`);
    for (const { from, to } of flows.text) {
      const shown = view.before(from) ? undefined : to.find((path) => view.after(path));
      if (shown !== undefined) report(view, from, `has text that goes to ${shown}`);
      yield;
    }
    for (const { from, to } of flows.copies) {
      if (view.after(to) && !from.some((path) => view.before(path)))
        report(view, from[0] as string, `has text that goes to ${to}`);
      yield;
    }
    for (const { from, to } of names) {
      if (!view.after(from) && view.after(to)) report(view, to, `gets a link that names ${from}`);
      yield;
    }
  }
  return [...findings.values()];
}

/** The views of those keys from which something is hidden. */
export function keyViewsOf(keys: readonly Key[], effect: Effect, vault: Vault): KeyView[] {
  return keys.flatMap((key) => viewOf(key, effect, vault) ?? []);
}

function viewOf(key: Key, effect: Effect, vault: Vault): KeyView | undefined {
  const stillHidden = vault.stillHidden(key);
  const before = new Access({ ...key, stillHidden });
  if (!before.hidesAny) return undefined;
  const outcome = followMoves(key, effect, vault);
  const after = new Access({ mode: key.mode, rules: outcome.rulesAfter, stillHidden });
  const staysHidden = new Set(outcome.stillHidden.map(({ to }) => to));
  return {
    label: key.label,
    before: (path) => before.canSee(path),
    after: (path) => after.canSee(path) && !staysHidden.has(path),
    revealed: outcome.revealed,
  };
}

/** The names that rewriting links would put into the files that the effect does not hold. */
function* namedElsewhere(
  effect: Effect,
  { outlines }: Flows,
  views: KeyView[],
  index: LinkIndex,
): Work<Move[]> {
  const forecast = new LinkForecast(effect, index, { ...pathMapOf(effect), outlines });
  const { relocation } = forecast;
  const isHidden = (path: string): boolean => views.some((view) => !view.after(path));
  const move = loneMove(effect);
  const holders = new Set(move ? [move.from] : []);
  const gainsHidden = [
    ...effect.changes.flatMap(({ path, newPath = path, after }) => (after ? newPath : [])),
    ...effect.redirects.map(({ redirectTo }) => redirectTo),
  ].some(isHidden);
  for (const key of effect.isChangeset || move ? relocation.keys : []) {
    // A link to a hidden file is rewritten too, if a new namesake would capture it.
    const mayName = gainsHidden || relocation.filesNamed(key).some(isHidden);
    for (const { path } of mayName ? index.linksNamed(key) : []) {
      if (!forecast.changeTo(path) && views.some((view) => view.after(path))) holders.add(path);
      yield;
    }
    yield;
  }
  const names: Move[] = [];
  for (const holder of holders) {
    const [path, before] = [
      forecast.changeTo(holder)?.newPath ?? holder,
      index.textOf(holder) ?? '',
    ];
    const after = rewriteLinks({ path, text: before }, relocation);
    if (isRefused(after)) continue;
    for (const from of newlyNamed({ path, before, after }, relocation))
      names.push({ from, to: path });
    yield;
  }
  return names;
}

/** The files that the note's rewritten links name by a folder, a name or a heading that none of its links had. */
function newlyNamed(
  note: { path: string; before: string; after: string },
  relocation: Relocation,
): string[] {
  if (note.before === note.after) return [];
  const oldPath = relocation.oldPathOf(note.path);
  const partsOf = (link: Link): string[] =>
    foldName(spellingOf(link))
      .split(/[/#]/)
      .map((part) => part.replace(/\.md$|^\.\.?$/, ''));
  const [old, now] = [linksIn(oldPath, note.before), linksIn(oldPath, note.after)];
  const known = new Set(['', ...old.flatMap(partsOf)]);
  const staying = new Set(now.map(spellingOf));
  if (old.every((link) => staying.has(spellingOf(link)))) return [];
  const files = now
    .filter((link) => link.target !== '' && !partsOf(link).every((part) => known.has(part)))
    .flatMap(({ target }) => resolveLink(target, note.path, relocation.filesNamed) ?? []);
  return [...new Set(files)];
}
