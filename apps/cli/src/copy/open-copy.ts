import { Failure, type Problem } from '../exit-codes';
import { findKey } from '../keys/keys';
import type { Admin } from '../rest/admin';
import { homeOfCopy } from './places';
import { inUse, explainFault, REPLACED, revoked } from './problems';
import { progressBar } from './progress';
import { CopyServer } from './server';
import { StoredCopy } from './stored-copy';
import { Sync } from './sync';
import { keepOnlyWork, removeCopy } from './tidy';

export interface CopyOptions {
  /** The vault's real path. */
  vault: string;
  label: string;
  /** Finds the server. It is called again after that has been away. */
  admin: () => Admin;
  /** Names the job in the run's proposal. */
  reason?: string;
}

export interface WorkingCopy {
  path: string;
  /** Files the rest of the work, and lets go of the copy. Call it once the command has ended. */
  finish(): Promise<CopyOutcome>;
}

export interface CopyOutcome {
  /** The pending proposals that hold this run's work. */
  proposals: string[];
  /** The files that were changed in the vault at once, as they lie in `write` folders. */
  applied: string[];
  /** What stays in the copy because it could not be proposed. `why` is a sentence. */
  notProposed: { path: string; why: string }[];
  /** What kept the work from being filed. The work stays in the copy, for the next run. */
  problem?: Problem;
}

/** Makes the key's copy the vault as the key sees it, with its pending proposals applied, and keeps it so. */
export async function openCopy(options: CopyOptions): Promise<WorkingCopy> {
  const { vault, label, admin } = options;
  const key = await findKey(admin(), label);
  if (!key) throw revoked(label);
  const bar = progressBar();
  let [copy, sync]: [StoredCopy?, Sync?] = [];
  try {
    copy = StoredCopy.open(vault, label, 'run');
    if (!copy) throw inUse(label);
    const { records } = copy;
    if (records.fact('key') !== key.createdAt) keepOnlyWork(copy);
    records.setFact('key', key.createdAt);
    sync = new Sync(copy, new CopyServer(admin, key), options);
    // If the last run filed everything, no command has deleted what is missing now.
    sync.filer.isCopySuspect = records.fact('mayHoldWork') === '';
    await sync.start(bar.show);
    records.setFact('mayHoldWork', 'yes');
  } catch (fault) {
    sync?.close();
    copy?.close();
    throw new Failure(explainFault(fault, homeOfCopy(vault, label)));
  } finally {
    bar.end();
  }
  if (sync.filer.wasReplaced) console.error(REPLACED.message);
  sync.filer.wasReplaced = false;
  const [opened, started] = [copy, sync];
  return { path: copy.folder.root, finish: () => finish(opened, started) };
}

async function finish(copy: StoredCopy, sync: Sync): Promise<CopyOutcome> {
  let problem = await sync.finish();
  sync.close();
  try {
    if (!problem) copy.records.setFact('mayHoldWork', '');
    else if (problem.code === 'keyNotFound' && !keepOnlyWork(copy)) removeCopy(copy);
    else if (problem.code !== 'unusableFile') {
      const who =
        problem.code === 'keyNotFound' ? 'a run with a new key of that label' : 'the next run';
      const kept = `Work that was not filed is still in ${copy.folder.root}, and ${who} files it.`;
      problem = { ...problem, hint: [problem.hint, kept].filter(Boolean).join(' ') };
    }
  } catch (fault) {
    problem ??= explainFault(fault, copy.home);
  }
  copy.close();
  const { filer, pending = [] } = sync;
  const own = pending.filter(({ paths }) => paths.some((path) => filer.proposed.has(path)));
  return {
    proposals: own.map(({ id }) => id).reverse(),
    applied: [...filer.applied],
    notProposed: filer.notProposed(),
    problem: problem ?? (filer.wasReplaced ? REPLACED : undefined),
  };
}
