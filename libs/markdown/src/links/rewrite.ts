import { foldName } from '../names';
import { quote, refuse, type TextRefused } from '../refusal';
import { TOO_INTRICATE } from '../syntax/leaves';
import { decodePath } from '../syntax/url-path';
import { applySplices, type Splice } from '../text';
import type { Relocation } from './relocation';
import { retargeter } from './retarget';
import { isCanvas, scanFile } from './scan-file';

const BY_HAND = 'Correct the links in this file by hand.';
const MAX_GROWTH = 16 * 1024 * 1024;

/** The file's text with every link resolving as it did before. `path` is where the file is now. */
export function rewriteLinks(
  { path, text }: { path: string; text: string },
  relocation: Relocation,
): string | TextRefused {
  // A move may change the extension, but the text was written for the old one.
  const format = relocation.oldPathOf(path);
  const scanned = scanFile(format, text);
  if (!scanned.complete) {
    if (path === format && !mentions(text, relocation.keys)) return text;
    const cause = isCanvas(format) ? 'it is broken JSON, or nested too deeply' : TOO_INTRICATE;
    return refuse('invalidArguments', `The links in ${path} cannot be read: ${cause}.`, BY_HAND);
  }

  const targets = scanned.links.map(retargeter(path, relocation));
  const splices: Splice[] = [];
  let growth = 0;
  for (const [index, { from, to, target, spell }] of scanned.links.entries()) {
    const wanted = targets[index];
    if (wanted === target) continue;
    if (typeof wanted !== 'string') return cannotSpell(path, target);
    const spelled = spell(wanted);
    if ((growth += spelled.length - (to - from)) > MAX_GROWTH) {
      return refuse('tooLarge', `Rewriting its links would make ${path} too large.`, BY_HAND);
    }
    splices.push({ from, to, text: spelled });
  }
  if (splices.length === 0) return text;

  // A name can hold marks that end a link or a string, so the result has to read back as meant.
  const result = applySplices(text, splices);
  const { links, values, complete } = scanFile(format, result);
  const readsBack =
    complete &&
    (values !== null || scanned.values === null) &&
    links.length === targets.length &&
    links.every(({ target }, index) => target === targets[index]);
  if (readsBack) return result;
  return cannotSpell(
    path,
    scanned.links.find(({ target }, index) => target !== targets[index])?.target ?? '',
  );
}

function cannotSpell(path: string, target: string): TextRefused {
  const message = `The link to ${quote(target)} in ${path} cannot be written with its new path.`;
  return refuse('invalidArguments', message, BY_HAND);
}

function mentions(text: string, keys: ReadonlySet<string>): boolean {
  const unescaped = text.replace(/\\u([\da-f]{4})/gi, (_, code: string) =>
    String.fromCharCode(parseInt(code, 16)),
  );
  return [text, decodePath(unescaped)]
    .map(foldName)
    .some((folded) => [...keys].some((key) => folded.includes(key)));
}
