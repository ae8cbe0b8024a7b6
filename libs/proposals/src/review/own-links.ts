import { linksIn } from '#markdown';
import type { LinkReport } from '../answers';
import { type Change, changesOf, type Effect } from '../proposal';
import type { Link, LinkForecast } from './link-forecast';
import type { Work } from './work';

/** Parsing is the slow part, and a large changeset is asked about again whenever a note is saved. */
const parsed = { before: new WeakMap<Change, Link[]>(), after: new WeakMap<Change, Link[]>() };

/** How each link of a note is written, by its `identityOf`. */
type Spellings = Map<string, string>;

/** The links in the effect's own texts that would lead nowhere: those it adds, and those it breaks. */
export function* checkOwnLinks(
  effect: Effect,
  forecast: LinkForecast,
): Work<{ broken: LinkReport['brokenLinks']; dangling: string[] }> {
  // A lone move adds no link, and its text has yet to be rewritten.
  const changes = effect.operation === 'move' ? [] : changesOf(effect);
  const failing = new Map<Change, Spellings>();
  for (const change of changes) {
    const links: Spellings = new Map();
    for (const link of linksOf(change, 'after')) {
      const { file, works } = forecast.destinationOf('after', link, change.newPath ?? change.path);
      if (!works) links.set(identityOf(link, file), spellingOf(link));
      yield;
    }
    if (links.size > 0) failing.set(change, links);
    yield;
  }
  if (failing.size === 0) return { broken: [], dangling: [] };

  const dangling = new Set<string>();
  /** Links that led nowhere already and that leave their note, as in a split. They are not news. */
  const carried = new Set<string>();
  for (const change of changes) {
    const links = failing.get(change);
    const old = new Set<string>();
    for (const link of linksOf(change, 'before')) {
      const { works } = forecast.destinationOf('before', link, change.path);
      const file =
        link.target === ''
          ? (change.newPath ?? change.path)
          : (forecast.relocation.follow(link.target, change.path)?.to ?? null);
      const identity = identityOf(link, file);
      if (links?.has(identity)) {
        old.add(identity);
        if (works) dangling.add(change.path);
      } else if (!works) carried.add(identity);
      yield;
    }
    for (const identity of old) links?.delete(identity);
    yield;
  }
  const broken = [...failing].flatMap(([{ path, newPath = path }, links]) =>
    [...links].flatMap(([identity, target]) =>
      carried.has(identity) ? [] : { path: newPath, target },
    ),
  );
  return { broken, dangling: [...dangling] };
}

function linksOf(change: Change, side: 'before' | 'after'): Link[] {
  let links = parsed[side].get(change);
  if (!links) {
    const text = change[side];
    links = text === null ? [] : linksIn(change.path, text);
    parsed[side].set(change, links);
  }
  return links;
}

/** The same for a link before and after it is respelled. `file` is where it would lead afterwards. */
function identityOf({ target, fragment }: Link, file: string | null): string {
  return file === null ? target : `${file}#${fragment}`;
}

function spellingOf({ target, fragment }: Link): string {
  return fragment ? `${target}#${fragment}` : target;
}
