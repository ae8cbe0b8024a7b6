import { foldName, isCanvas, nameKey } from '../names';
import { scanInline } from '../syntax/inline';
import { decodePath } from '../syntax/url-path';
import { applySplices } from '../text';
import { linkCalls } from './in-yaml';
import { scanFile } from './scan-file';

const HIDES_LINKS = /`|<(?=!--|code|pre|script|style|textarea)/gi;

/** Whether a file names one of these `nameKey`s in link syntax that is not rewritten, as in code. */
export function mentionsIn(path: string, text: string, keys: ReadonlySet<string>): boolean {
  const { links, complete } = scanFile(path, text);
  // Without the paths that a move rewrites, and with code taken for prose, any link is a mention.
  const blanks = complete ? links.map(({ from, to }) => ({ from, to, text: '/' })) : [];
  const rest = applySplices(text, blanks);
  const prose = (isCanvas(path) ? unescapeJson(rest) : rest).replace(HIDES_LINKS, ' ');
  return scanInline(prose)
    .links.concat(linkCalls(prose))
    .some(({ target }) => keys.has(nameKey(target)));
}

/** Whether a text that cannot be parsed holds one of these `nameKey`s anywhere. */
export function holdsName(text: string, keys: ReadonlySet<string>): boolean {
  return [text, decodePath(unescapeJson(text))]
    .map(foldName)
    .some((folded) => [...keys].some((key) => folded.includes(key)));
}

function unescapeJson(text: string): string {
  return text.replace(
    /\\(?:u[\da-fA-F]{4}|["\\/nrt])/g,
    (escape) => JSON.parse(`"${escape}"`) as string,
  );
}
