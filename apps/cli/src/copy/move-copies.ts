import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { copiesOfVault, copyPath, homeOfCopy } from './places';

/** Takes a moved vault's working copies along. Left behind, they would never be filed or tidied. */
export function moveCopies(oldVault: string, vault: string): void {
  if (oldVault === vault || !fs.existsSync(copiesOfVault(oldVault))) return;
  fs.mkdirSync(copiesOfVault(vault), { recursive: true, mode: 0o700 });
  for (const label of fs.readdirSync(copiesOfVault(oldVault))) {
    const home = homeOfCopy(vault, label);
    // A copy made at the new path was another key's. Under a label that no key has, it is tidied away.
    if (fs.existsSync(home)) fs.renameSync(home, homeOfCopy(vault, `replaced-${randomUUID()}`));
    fs.renameSync(path.join(copiesOfVault(oldVault), label), home);
    // The folder with the files is named after the vault, whose name may have changed too.
    const files = path.join(
      path.dirname(copyPath(vault, label)),
      path.basename(copyPath(oldVault, label)),
    );
    if (fs.existsSync(files)) fs.renameSync(files, copyPath(vault, label));
  }
  fs.rmdirSync(copiesOfVault(oldVault));
}
