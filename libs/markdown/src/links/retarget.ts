import { folderOf, foldName, lastPart, nameKey } from '../names';
import type { Link } from '../syntax/link';
import type { Move } from './path-map';
import type { Relocation } from './relocation';
import { isRelative, normalise, resolveLink } from './resolve';

/**
 * For the links of the file now at `path`: the target that each needs after the relocation. That is
 * its own if it still resolves rightly or never resolved, and null if no target would do. `note` is
 * where the heading or block that it names is afterwards, if that may be another note.
 */
export function retargeter(
  path: string,
  relocation: Relocation,
): (link: Link, note?: string) => string | null {
  const oldPath = relocation.oldPathOf(path);

  const retarget = (link: Link, note?: string): string | null => {
    const { kind, target } = link;
    if (target === '' && (note ?? path) === path) return target;
    if (!note && oldPath === path && !relocation.keys.has(nameKey(target))) return target;
    const whole = target === '' ? null : relocation.follow(target, oldPath);
    const file = note ? { from: whole?.from ?? oldPath, to: note } : whole;
    if (!file) return target;
    const leadsThere = (each: string): boolean =>
      resolveLink(each, path, relocation.filesNamed) === file.to;
    if (kind === 'canvasFile')
      return whole?.from === file.to && leadsThere(target) ? target : file.to;
    if (target !== '' && leadsThere(target)) return target;
    // A URL that led within its note becomes a relative one, which any Markdown tool follows.
    const model =
      target === '' && (kind === 'markdown' || kind === 'html')
        ? { ...link, target: './.md' }
        : link;
    const forms = spellingsFor(model, { from: oldPath, to: path }, file);
    return forms.find(leadsThere) ?? null;
  };

  const known = new Map<string, string | null>();
  return (link, note) => {
    const key = `${link.kind} ${link.target}\0${note}`;
    if (!known.has(key)) known.set(key, retarget(link, note));
    return known.get(key) ?? null;
  };
}

/** Ways to write a link from `holder` to `file`, those closest to its old form first. */
function spellingsFor({ kind, target }: Link, holder: Move, file: Move): string[] {
  const written = folderOf(target);
  const folder = folderOf(file.to);
  const oldFolder = foldName(folderOf(file.from));
  const relative = relativeFolder(folderOf(holder.to), folder);
  const folders: string[] = [];

  if (written === '' || oldFolder === foldName(folder)) folders.push(written);
  if (isRelative(target)) folders.push(relative.startsWith('../') ? relative : `./${relative}`);
  else if (target.startsWith('/')) folders.push(`/${folder}`);
  else if (kind === 'markdown' && written !== '' && foldName(written) !== oldFolder) {
    // To other Markdown tools "sub/Oak.md" is relative, though it has no "./".
    const fromOwnFolder = normalise(folderOf(holder.from) + written);
    if (foldName(fromOwnFolder) === oldFolder) folders.push(relative);
  }
  folders.push(folder, `/${folder}`);

  const name = lastPart(file.to);
  const extension = /\.md$/i.exec(target)?.[0] ?? '';
  const names = [name.replace(/\.md$/i, extension), name];
  return folders.flatMap((each) => names.map((spelling) => each + spelling));
}

function relativeFolder(from: string, to: string): string {
  let shared = from;
  let up = '';
  for (; !to.startsWith(shared); up += '../') shared = folderOf(shared.slice(0, -1));
  return up + to.slice(shared.length);
}
