import fs from 'node:fs';
import { tryLock } from 'fs-native-extensions';
import { StartupFault } from '#vault/settings';
import { storageFault } from './storage-fault';

/**
 * The kernel's lock on the state folder, held until the process ends. The vault's lock file goes
 * when `.lettuce` is deleted; this one still keeps a standby out of the event log and the queue.
 */
export function holdStateFolder(stateDir: string): boolean {
  try {
    const descriptor = fs.openSync(`${stateDir}/lock`, 'a', 0o600);
    if (tryLock(descriptor)) return true;
    fs.closeSync(descriptor);
    return false;
  } catch (cause) {
    throw new StartupFault(
      `Cannot write in the state folder ${stateDir}: ${storageFault(cause) ?? String(cause)}. ` +
        'Make it writable, or set LETTUCE_STATE_DIR to a folder that is.',
      { cause },
    );
  }
}
