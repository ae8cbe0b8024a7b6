// What accepting a proposal would do to the links that lead to its files, and to those in them.
import {
  isCanvas,
  linksIn,
  mayLoseAnchors,
  nameKey,
  renamedHeadings,
  rewriteLinks,
  shadowedLinks,
} from '#markdown';
import {
  type Change,
  type Content,
  type Effect,
  headline,
  isUnread,
  loneMove,
  textIn,
} from '../proposal';
import { isRefused } from '../refusal';
import type { Work } from '../work';
import type { LinkReport } from './answers';
import type { Finding } from './findings';
import { type Link, type LinkForecast, type LinkIndex, spellingOf } from './link-forecast';
import { isPlainEdit } from './plain-edit';

type DivertedLinks = NonNullable<LinkReport['divertedLinks']>;

/** A path of only these characters can be written in every kind of link. */
const PLAIN_PATH = /^[\p{L}\p{M}\p{N} ./_-]*$/u;
/** Links that lead nowhere are counted up to this many, for the memory that they take. */
const MAX_BROKEN = 100_000;

/** Each link that would break, once, and the files that hold any. */
class DanglingLinks {
  readonly paths = new Set<string>();
  readonly links = new Map<string, Finding>();

  add(path: string, link: Link): void {
    this.paths.add(path);
    if (this.links.size === MAX_BROKEN) return;
    const text = spellingOf(link);
    this.links.set(`${path}\n${text}`, { kind: 'danglingLinks', path, text, isLink: true });
  }
}

export function* reportLinks(
  effect: Effect,
  forecast: LinkForecast,
  index: LinkIndex,
): Work<{ report: Omit<LinkReport, 'mentions'>; findings: Finding[] }> {
  const dangling = new DanglingLinks();
  const { rewritten, diverted, isNoLinkAffected } = yield* checkIncomingLinks(
    effect,
    forecast,
    index,
    dangling,
  );
  // While the index is being built, a good link may look broken.
  const broken = index.isReady
    ? yield* checkOwnLinks(effect, forecast, dangling, isNoLinkAffected)
    : [];
  const report = {
    affectedLinks: [...new Set([...rewritten, ...dangling.paths])].sort(),
    danglingLinks: [...dangling.paths].sort(),
    brokenLinks: broken,
    ...(diverted.length > 0 && { divertedLinks: diverted }),
  };
  const findings = [
    ...dangling.links.values(),
    ...diverted.map(({ path, target, leadsTo }): Finding => {
      return { kind: 'divertedLinks', path, text: target, detail: `will lead to ${leadsTo}` };
    }),
    ...broken.map(({ path, target }): Finding => {
      return { kind: 'brokenLinks', path, side: 'after', text: target, isLink: true };
    }),
  ];
  return { report, findings };
}

/**
 * The files, other than those that the effect holds in full, whose links it rewrites or breaks.
 * `isNoLinkAffected` says that no link in the vault can change where it leads.
 */
function* checkIncomingLinks(
  effect: Effect,
  forecast: LinkForecast,
  index: LinkIndex,
  dangling: DanglingLinks,
): Work<{ rewritten: Set<string>; diverted: DivertedLinks; isNoLinkAffected: boolean }> {
  const { relocation } = forecast;
  const rewritten = new Set<string>();
  const diverted = new Map<string, DivertedLinks[number]>();
  const divert = (path: string, target: string, leadsTo: string): void =>
    void diverted.set(`${path}\n${target}`, { path, target, leadsTo });

  const keys = new Set(relocation.keys);
  const losingAnchors = new Set<string>();
  for (const change of effect.changes) {
    if (change.operation === 'delete' || endangersAnchors(change)) {
      keys.add(nameKey(change.path));
      losingAnchors.add(change.path);
    }
    yield;
  }

  // The index has each link's target, which is enough for most. Only the rest are parsed.
  const toParse = new Set<string>();
  for (const key of keys) {
    for (const { path, target } of index.linksNamed(key)) {
      yield;
      if (forecast.changeTo(path)) continue;
      const file = relocation.follow(target, path);
      const afterwards = forecast.fileOf('after', target, path);
      if (!file) {
        if (!forecast.fileOf('before', target, path)) continue;
        if (afterwards === null) dangling.add(path, { target });
        else divert(path, target, afterwards);
      } else if (headline(effect).operation === 'create') {
        // A lone create rewrites no link, even one that it captures.
        if (afterwards !== null && afterwards !== file.to) divert(path, target, afterwards);
      } else if (isCanvas(path) || losingAnchors.has(file.from)) toParse.add(path);
      else if (afterwards === file.to) continue;
      else if (PLAIN_PATH.test(file.to)) rewritten.add(path);
      else toParse.add(path);
    }
    yield;
  }
  const move = loneMove(effect);
  if (move) toParse.add(move.from);

  for (const path of toParse) {
    const text = index.textOf(path) ?? '';
    const newPath = forecast.changeTo(path)?.newPath ?? path;
    const result = rewriteLinks({ path: newPath, text }, relocation);
    const newText = isRefused(result) ? text : result;
    if (newText !== text) rewritten.add(path);
    yield;
    const links = linksIn(path, text);
    const newLinks = newText === text ? links : linksIn(path, newText);
    for (const [at, link] of links.entries()) {
      const { file, works } = forecast.destinationOf('after', newLinks[at] ?? link, newPath);
      if (!works && forecast.destinationOf('before', link, path).works) dangling.add(path, link);
      const meant = isRefused(result) && relocation.follow(link.target, path);
      if (meant && file !== null && file !== meant.to) divert(path, link.target, file);
      yield;
    }
  }
  const own = effect.changes.filter(({ operation }) => operation !== 'delete');
  const holders = effect.headings.length > 0 ? [...toParse, ...own.map(({ path }) => path)] : [];
  for (const path of holders) {
    const change = forecast.changeTo(path);
    const text = (change ? textIn(change.before) : index.textOf(path)) ?? '';
    for (const link of shadowedLinks({ path: change?.newPath ?? path, text }, relocation)) {
      divert(path, spellingOf(link), `another heading of that name in ${link.leadsTo}`);
    }
    yield;
  }
  return { rewritten, diverted: [...diverted.values()], isNoLinkAffected: keys.size === 0 };
}

function endangersAnchors(change: Change): boolean {
  const [before, after] = [textIn(change.before), textIn(change.after)];
  if (before === null || after === null || before === after) return false;
  // Rewriting links can change no anchor but a heading that holds one of them.
  if (change.linksOnly) return renamedHeadings(before, after).length > 0;
  return !isPlainEdit(change) && mayLoseAnchors(before, after);
}

/** The links in the effect's own texts that would lead nowhere: those it adds, and those it breaks. */
function* checkOwnLinks(
  effect: Effect,
  forecast: LinkForecast,
  dangling: DanglingLinks,
  isNoLinkAffected: boolean,
): Work<LinkReport['brokenLinks']> {
  // A lone move adds no link, and its text has yet to be rewritten.
  let changes = loneMove(effect) ? [] : effect.changes;
  // Where files only move, the draft has made the links follow, but not to files that came later.
  const onlyMoves =
    effect.skipped.length === 0 &&
    changes.every((change) => change.linksOnly ?? (isUnread(change) && change.newPath));
  if (onlyMoves) changes = changes.filter(({ after }) => textIn(after)?.includes('./'));
  const added: { identity: string; path: string; target: string }[] = [];
  const works = (link: Link, { path }: Change): boolean =>
    forecast.destinationOf('before', link, path).works;
  const laterIdentity = (link: Link, { path, newPath = path }: Change): string =>
    identityOf(
      link,
      link.target === '' ? newPath : (forecast.relocation.follow(link.target, path)?.to ?? null),
    );

  for (const change of changes) {
    const { path, newPath = path } = change;
    yield;
    if (isNoLinkAffected && isPlainEdit(change)) continue;
    /** The spelling of each link that will not work, by its identity. */
    const failing = new Map<string, string>();
    const links = linksOf(path, change.after);
    const unaffected = new Set(
      isNoLinkAffected && links.length > 0 ? linksOf(path, change.before).map(spellingOf) : [],
    );
    for (const link of links) {
      if (unaffected.has(spellingOf(link))) continue;
      const { file, works } = forecast.destinationOf('after', link, newPath);
      if (!works) failing.set(identityOf(link, file), spellingOf(link));
      yield;
    }
    const old = new Set<string>();
    for (const link of failing.size > 0 ? linksOf(path, change.before) : []) {
      const identity = laterIdentity(link, change);
      const target = failing.get(identity);
      if (target !== undefined) old.add(identity);
      if (target !== undefined && works(link, change)) dangling.add(path, { target });
      yield;
    }
    for (const [identity, target] of failing) {
      const isNew = !old.has(identity) && added.length < MAX_BROKEN;
      if (isNew) added.push({ identity, path: newPath, target });
    }
    yield;
  }

  // A link that was broken already and only moves to another note, as in a split, is not reported.
  const fresh = new Set(added.map(({ identity }) => identity));
  for (const change of fresh.size > 0 ? changes : []) {
    const stays = new Set(linksOf(change.path, change.after).map(spellingOf));
    for (const link of linksOf(change.path, change.before)) {
      const hasLeft = !stays.has(spellingOf(link));
      if (hasLeft && !works(link, change)) fresh.delete(laterIdentity(link, change));
      yield;
    }
    yield;
  }
  return added.flatMap(({ identity, ...link }) => (fresh.has(identity) ? link : []));
}

/** Parsing is the slow part, and a large changeset is asked about again whenever a note is saved. */
const parsed = new WeakMap<Content, Link[]>();

function linksOf(path: string, content: Content | null): Link[] {
  if (content?.kind !== 'text') return [];
  const links = parsed.get(content) ?? linksIn(path, content.text);
  // Links that stand closer together would take more memory than their text.
  if (links.length * 100 <= content.text.length) parsed.set(content, links);
  return links;
}

/** A key that is equal for a link before and after it is rewritten. `file` is where it would lead afterwards. */
function identityOf({ target, fragment }: Link, file: string | null): string {
  return file === null ? target : `${file}#${fragment}`;
}
