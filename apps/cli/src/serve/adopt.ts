import fs from 'node:fs';
import path from 'node:path';
import { tryLock } from 'fs-native-extensions';
import {
  ownerRecordOf,
  ownerFileOf,
  ownerOf,
  readSettings,
  realPath,
  StartupFault,
  stateFolderOf,
  userStateFolder,
} from '#vault/settings';
import { moveCopies } from '../copy/move-copies';

/** Gives a vault the state folder and the working copies that it had at another path. Nothing is deleted. */
export function adopt(dir: string, { from }: { from?: string }): void {
  const { vault, stateDir } = readSettings({ ...process.env, LETTUCE_VAULT: dir });
  const old =
    from === undefined && !process.env.LETTUCE_STATE_DIR
      ? findState(vault, stateDir)
      : stateFolderOf(realPath(from ?? vault), process.env);
  if (!fs.existsSync(`${old}/state.json`)) {
    throw new StartupFault(`No vault was served at ${from ?? dir}: there is no state in ${old}.`);
  }
  for (const folder of new Set([old, stateDir])) lockOrRefuse(folder);

  if (old !== stateDir && fs.existsSync(stateDir)) {
    const aside = path.join(
      userStateFolder(),
      'replaced',
      `${path.basename(stateDir)}-${Date.now()}`,
    );
    fs.mkdirSync(path.dirname(aside), { recursive: true, mode: 0o700 });
    fs.renameSync(stateDir, aside);
    console.log(`The state that ${vault} had until now is kept in ${aside}.`);
  }
  moveCopies(ownerOf(old)?.path ?? vault, vault);
  fs.renameSync(old, stateDir);
  fs.writeFileSync(ownerFileOf(stateDir), `${JSON.stringify(ownerRecordOf(vault))}\n`, {
    mode: 0o600,
  });
  console.log(`${vault} now has its keys, schedules and admin token, in ${stateDir}.`);
}

/** The state folder that this vault left behind when it moved. */
function findState(vault: string, ownState: string): string {
  const { id, folder } = ownerRecordOf(vault);
  const parent = path.dirname(ownState);
  const states = (fs.existsSync(parent) ? fs.readdirSync(parent) : []).map((name) =>
    path.join(parent, name),
  );
  const left = states.filter((state) => {
    const owner = ownerOf(state);
    if (!owner || state === ownState || (owner.id !== id && owner.folder !== folder)) return false;
    // A vault that is still at its path was copied, not moved, and keeps its state.
    return !fs.existsSync(owner.path) || ownerRecordOf(owner.path).id !== owner.id;
  });
  if (left.length === 1) return left[0] as string;
  const paths = left.map((state) => ownerOf(state)?.path).join(', ');
  const found =
    left.length === 0 ? 'left no state behind that can be found' : `has state from ${paths}`;
  throw new StartupFault(`${vault} ${found}. Name its old folder with --from.`);
}

/** Takes the lock that a worker would hold, until this process ends. */
function lockOrRefuse(stateDir: string): void {
  const file = `${stateDir}/lock`;
  if (!fs.existsSync(file) || tryLock(fs.openSync(file, 'a'))) return;
  throw new StartupFault(`A Lettuce is running on ${stateDir}. Stop it first.`);
}
