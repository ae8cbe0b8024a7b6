import { linksIn, nameKey, rewriteLinks } from '#markdown';
import { type Change, changesOf, type Effect } from '../proposal';
import { isRefused } from '../refusal';
import type { LinkForecast } from './link-forecast';
import type { LinkIndex } from './link-index';
import type { Work } from './work';

/** A heading in either syntax, or a block's id. It may match more, which only costs time. */
const ANCHOR = /^[ \t>]*#{1,6}[ \t].*|^.*\r?\n[=-]+[ \t]*$|\^[a-z\d-]+[ \t]*$/gim;

/** The files, other than those that the effect holds in full, whose links it rewrites or breaks. */
export function* checkIncomingLinks(
  effect: Effect,
  forecast: LinkForecast,
  index: LinkIndex,
): Work<{ rewritten: Set<string>; dangling: Set<string> }> {
  const { relocation } = forecast;
  const [rewritten, dangling] = [new Set<string>(), new Set<string>()];
  // A lone create rewrites no link, even one that it captures.
  if (effect.operation === 'create') return { rewritten, dangling };

  const keys = new Set(relocation.keys);
  const losingAnchors = new Set<string>();
  for (const change of changesOf(effect)) {
    if (change.operation === 'delete' || mayLoseAnchors(change)) {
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
        if (afterwards === null && forecast.fileOf('before', target, path)) dangling.add(path);
      } else if (/\.canvas$/i.test(path) || losingAnchors.has(file.from)) toParse.add(path);
      else if (afterwards !== file.to) rewritten.add(path);
    }
    yield;
  }
  // A note that moves alone has its own links rewritten with all the others.
  if (effect.operation === 'move') toParse.add(effect.path);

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
      const breaks =
        !forecast.destinationOf('after', newLinks[at] ?? link, newPath).works &&
        forecast.destinationOf('before', link, path).works;
      if (breaks) dangling.add(path);
      yield;
    }
  }
  return { rewritten, dangling };
}

function mayLoseAnchors({ before, after }: Change): boolean {
  if (before === null || after === null || before === after) return false;
  const kept = new Set(after.match(ANCHOR));
  return (before.match(ANCHOR) ?? []).some((anchor) => !kept.has(anchor));
}
