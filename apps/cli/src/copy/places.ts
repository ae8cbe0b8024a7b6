import { hash } from 'node:crypto';
import path from 'node:path';
import { copiesFolder } from '#vault/settings';

/** Holds one folder for each key that has a copy of this vault. */
export function copiesOfVault(vault: string): string {
  return path.join(copiesFolder(), hash('sha256', vault).slice(0, 12));
}

/** Holds a key's copy, and beside it what Lettuce remembers of the copy. */
export function homeOfCopy(vault: string, label: string): string {
  return path.join(copiesOfVault(vault), label.toLowerCase());
}

/** The copy has the vault's own name, which clients show as the project's. */
export function copyPath(vault: string, label: string): string {
  return path.join(homeOfCopy(vault, label), 'files', path.basename(vault) || 'vault');
}
