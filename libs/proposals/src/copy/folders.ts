import { isWithin } from '#markdown';
import type { VaultFacts } from '../facts';
import { forbiddenFolder } from '../forbidden';
import { LIMITS } from '../limits';
import { type Change, type FolderChange, targetOf } from '../proposal';

/**
 * Which of the folders the changes move or delete as a whole. A folder whose files go to one that
 * exists is deleted, not moved, since a move would take its rules and dot files there.
 */
export function folderChanges(
  folders: readonly string[],
  changes: readonly Change[],
  vault: VaultFacts,
): FolderChange[] {
  const outermost: FolderChange[] = [];
  for (const folder of [...new Set(folders)].sort()) {
    if (outermost.some(({ path }) => isWithin(folder, path))) continue;
    const leaving = changes.filter(
      ({ operation, path }) => operation !== 'create' && isWithin(path, folder),
    );
    if (leaving.length === 0 || forbiddenFolder(vault.access, folder)) continue;
    if (changes.some((change) => isWithin(targetOf(change) ?? '', folder))) continue;
    const paths = new Set(leaving.map(({ path }) => path));
    const files = vault.files.filesIn(folder, LIMITS.changesetFiles + 1);
    if (!files?.every((path) => paths.has(path))) continue;
    outermost.push({ path: folder, newPath: newPathOf(folder, leaving, vault) });
  }
  return outermost;
}

function newPathOf(folder: string, leaving: readonly Change[], vault: VaultFacts): string | null {
  const places = new Set(
    leaving.flatMap(({ path, newPath }) => {
      const rest = path.slice(folder.length);
      return newPath?.endsWith(rest) ? newPath.slice(0, -rest.length) : [];
    }),
  );
  const [place, other] = [...places].filter((each) => vault.files.existingFolder(each) !== each);
  return place !== undefined && other === undefined ? place : null;
}
