// The vault that a command means by the folder in which it is run.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { foldersAbove, isInside, realPath } from '#vault/settings';
import { failure } from '../exit-codes';
import { confirm } from '../terminal/questions';
import { visibleLine } from '../terminal/visible';

/** Whether the current folder is the vault, or is in it. */
export function isAround(vault: string): boolean {
  return `${process.cwd()}/`.startsWith(`${vault}/`);
}

/** The nearest folder, from the current one up, that Lettuce or Obsidian has opened as a vault. */
export function enclosingVault(): string | undefined {
  const isVault = (folder: string): boolean =>
    ['.lettuce', '.obsidian'].some((name) => fs.existsSync(path.join(folder, name)));
  return [process.cwd(), ...foldersAbove(process.cwd())].find(
    (folder) => !holdsHome(folder) && isVault(folder),
  );
}

/** The vault for a server that is started without naming one. */
export async function vaultToServe(): Promise<string> {
  const known = enclosingVault();
  if (known) return known;
  const here = process.cwd();
  const question = `Serve ${visibleLine(here)} as a vault?`;
  if (!holdsHome(here) && (!process.stdin.isTTY || (await confirm(question)))) return here;
  throw failure(
    'wrongUsage',
    'No vault was given, and this folder is not one.',
    "Run this in the vault's folder, or name it: `lettuce start DIR`, `lettuce run --vault DIR`.",
  );
}

function holdsHome(folder: string): boolean {
  const home = realPath(os.homedir());
  return folder === '/' || folder === home || isInside(home, folder);
}
