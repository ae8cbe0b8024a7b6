// A copy holds nothing of a resolved proposal, and goes with its key, also while no run has it open.
import fs from 'node:fs';
import { LABEL, type ListedKey } from '#proposals';
import { findKey } from '../keys/keys';
import type { Admin } from '../rest/admin';
import { Placer } from './placer';
import { copiesOfVault } from './places';
import { deleteRepositories } from './repositories';
import { scan } from './scan';
import { CopyServer } from './server';
import { StoredCopy } from './stored-copy';
import { Updater } from './updater';

/** Brings each of the vault's copies that no run has open up to date with the person's decisions. */
export async function tidyCopies(vault: string, admin: Admin): Promise<void> {
  for (const label of fs.readdirSync(copiesOfVault(vault)).filter((name) => LABEL.test(name))) {
    const copy = StoredCopy.open(vault, label, 'tidy');
    try {
      if (copy) await tidy(copy, vault, admin, await findKey(admin, label));
    } finally {
      copy?.close();
    }
  }
}

async function tidy(copy: StoredCopy, vault: string, admin: Admin, key?: ListedKey): Promise<void> {
  const { records } = copy;
  if (key?.createdAt !== records.fact('key')) {
    if (!keepOnlyWork(copy) && !key) removeCopy(copy);
    return;
  }
  const held = records.fact('pending');
  if (held === '' || !copy.isIntact()) return;
  const server = new CopyServer(() => admin, key);
  const pending = new Set((await server.list({ paths: [] })).pending.map(({ id }) => id));
  if (held.split(' ').every((id) => pending.has(id))) return;
  const updater = new Updater(copy, server, vault);
  await updater.update();
  updater.placer.checkDisplaced({ isLast: true });
}

/** For a copy whose key is gone. Empties it, but for work that no run could file. False if there is none. */
export function keepOnlyWork(copy: StoredCopy): boolean {
  const { folder, records } = copy;
  const placer = new Placer(copy);
  const hasWork = records.fact('mayHoldWork') !== '' && removeAllButWork(copy, placer);
  placer.checkDisplaced({ isLast: true });
  if (hasWork) return true;
  fs.rmSync(folder.root, { recursive: true, force: true });
  records.transaction(() => records.at('').forEach(({ path }) => records.remove(path)));
  return false;
}

/** Takes out each file that the command has not changed. False if it has changed none. */
export function removeAllButWork(copy: StoredCopy, placer: Placer): boolean {
  const { folder, records } = copy;
  const { changed, gone } = scan(copy, new Set(['']));
  const work = new Set(changed.map(({ path }) => path));
  const others = records.at('').filter(({ path }) => !work.has(path));
  const folders = others.filter(({ path }) => path.endsWith('/'));
  placer.place(others.filter(({ path }) => !path.endsWith('/')).map(({ path }) => ({ path })));
  deleteRepositories(folder);
  folder.removeIfEmpty('');
  records.transaction(() => [...gone, ...folders].forEach(({ path }) => records.remove(path)));
  return work.size > 0;
}

export function removeCopy({ home }: StoredCopy): void {
  fs.rmSync(home, { recursive: true, force: true });
}
