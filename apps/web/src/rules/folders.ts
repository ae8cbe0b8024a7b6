import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { foldName, lastPart, parentOf } from '#markdown';
import type { Access, AccessLevel, FolderList, FolderRule } from '#proposals';
import { admin } from '../server/request';

export const VAULT = '/';

export const LEVEL_NAMES: Record<AccessLevel, string> = {
  hidden: 'Hidden',
  read: 'Read',
  propose: 'Propose',
  write: 'Write',
};

export interface Folder {
  path: string;
  name: string;
  /** Equal for the paths that one rule covers. */
  folded: string;
  parent?: Folder;
  children: Folder[];
  /** The notes directly in it. */
  notes: number;
  /** The notes at any depth. */
  totalNotes: number;
}

const byName = new Intl.Collator(undefined, { numeric: true });

export function useFolders(): { folders?: Folder[]; error: unknown } {
  const { data, error } = useQuery({
    queryKey: ['folders'],
    queryFn: () => admin<FolderList>('GET', '/folders'),
    gcTime: 0,
  });
  // Not the query's `select`, which would compare two of these circular trees without end.
  return { folders: useMemo(() => data && linkFolders(data), [data]), error };
}

/** Links the listed folders into a tree, and gives them all, the vault's own first. */
function linkFolders({ folders }: FolderList): Folder[] {
  const byPath = new Map<string, Folder>();
  for (const { path, notes } of folders) {
    const parent = byPath.get(parentOf(path) || VAULT);
    const folder = {
      path,
      name: lastPart(path),
      folded: foldName(path),
      parent,
      children: [],
      notes,
      totalNotes: notes,
    };
    byPath.set(path, folder);
    parent?.children.push(folder);
  }
  const all = [...byPath.values()];
  for (const { parent, children, totalNotes } of all) {
    children.sort((a, b) => byName.compare(a.name, b.name));
    for (let above = parent; above; above = above.parent) above.totalNotes += totalNotes;
  }
  return all;
}

/** The folders that have one of these rules, and all the folders above them. */
export function foldersLeadingTo(rules: FolderRule[], folders: Folder[]): Set<Folder> {
  const ruled = new Set(rules.map(({ folder }) => foldName(folder)));
  const leading = new Set<Folder>();
  for (const folder of folders.filter(({ folded }) => ruled.has(folded))) {
    for (let each: Folder | undefined = folder; each; each = each.parent) leading.add(each);
  }
  return leading;
}

export function levelIn(access: Access, { path }: Folder): AccessLevel {
  return access.inFolder(path === VAULT ? '' : path);
}
