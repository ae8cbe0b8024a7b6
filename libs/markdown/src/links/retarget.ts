import { folderOf, foldName, lastPart, nameKey } from '../names';
import type { Link } from '../syntax/link';
import { isRelative, normalise, resolveLink, type FilesNamed } from './resolve';

export interface Move {
  from: string;
  to: string;
}

/**
 * For the links of the file now at `path`: the target that each needs after the move. That is its
 * own if it still resolves rightly or never resolved, and null if no target would do.
 */
export function retargeter(
  path: string,
  move: Move,
  filesNamed: FilesNamed,
): (link: Link) => string | null {
  const oldPath = path === move.to ? move.from : path;
  const before = vaultWith(move.from, move, filesNamed);
  const after = vaultWith(move.to, move, filesNamed);
  const keys = [nameKey(move.from), nameKey(move.to)];

  const retarget = (link: Link): string | null => {
    const { kind, target } = link;
    if (oldPath === path && !keys.includes(nameKey(target))) return target;
    const was = resolveLink(target, oldPath, before);
    if (was === null) return target;
    const now = was === move.from ? move.to : was;
    const leadsThere = (each: string): boolean => resolveLink(each, path, after) === now;
    if (kind === 'canvasFile') return was === now && leadsThere(target) ? target : now;
    if (leadsThere(target)) return target;
    const forms = formsOf(link, { from: oldPath, to: path }, { from: was, to: now });
    return forms.find(leadsThere) ?? null;
  };

  const known = new Map<string, string | null>();
  return (link) => {
    const key = `${link.kind} ${link.target}`;
    if (!known.has(key)) known.set(key, retarget(link));
    return known.get(key) ?? null;
  };
}

/** The vault with the moved file at `path`, whichever side of the move `filesNamed` shows. */
function vaultWith(path: string, move: Move, filesNamed: FilesNamed): FilesNamed {
  const ownKey = nameKey(path);
  return (key) => {
    const others = filesNamed(key).filter((file) => file !== move.from && file !== move.to);
    return key === ownKey ? [...others, path] : others;
  };
}

/** Ways to write a link from `holder` to `file`, those closest to its old form first. */
function formsOf({ kind, target }: Link, holder: Move, file: Move): string[] {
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
    const fromOwnFolder = normalise(folderOf(holder.from) + written) ?? '';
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
