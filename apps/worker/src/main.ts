import 'reflect-metadata';
import { setTimeout as sleep } from 'node:timers/promises';
import { Vault } from '#vault';
import {
  openStateFolder,
  readSettings,
  requireRedisUrl,
  runService,
  StartupFault,
} from '#vault/settings';
import { storageFault } from './disk/storage-fault';
import { realDisk } from './disk/real-disk';
import { holdStateFolder } from './disk/state-lock';
import { VaultLock } from './disk/vault-lock';
import { work } from './worker';

const STANDBY_POLL_MS = 200;

runService('worker', async (stopping) => {
  const settings = readSettings();
  const redisUrl = requireRedisUrl(settings);
  const { vaultId } = openStateFolder(settings.stateDir);
  const vault = new Vault(settings.vault, settings.stateDir, () => {});
  const lock = new VaultLock(vault.layout, realDisk);

  let holdsState = false;
  const takeOver = (): boolean =>
    (holdsState ||= holdStateFolder(settings.stateDir)) && takeLock(vault, lock);

  const absence = vault.absence()?.error;
  if (absence) console.error(absence.message, absence.hint);
  else if (!takeOver()) console.error('Another worker has this vault. Standing by.');
  while (!takeOver()) {
    if (stopping.aborted) return () => Promise.resolve();
    await sleep(STANDBY_POLL_MS);
  }
  // Damage to these is a fault to report now, not at the first command.
  vault.state.keys();
  vault.state.locks(Date.now());
  return work(vault, lock, { redisUrl, vaultId });
});

function takeLock(vault: Vault, lock: VaultLock): boolean {
  try {
    return vault.isPresent() && lock.hold();
  } catch (cause) {
    throw new StartupFault(
      `Cannot write in the vault ${vault.layout.root}: ${storageFault(cause) ?? String(cause)}. ` +
        'Lettuce keeps its proposals there, so run it as a user who may write in that folder.',
      { cause },
    );
  }
}
