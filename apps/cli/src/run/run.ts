import path from 'node:path';
import { clientOfCommand } from '#clients';
import { LIMITS } from '#proposals';
import { isInside, onPath, realPath } from '#vault/settings';
import { localVault } from '../connect/places';
import { openCopy } from '../copy/open-copy';
import { homeOfCopy } from '../copy/places';
import { enclosingVault, vaultToServe } from '../discovery/enclosing-vault';
import { exitCodeOf, failure, Failure } from '../exit-codes';
import { Admin } from '../rest/admin';
import { startForNow } from '../service/start';
import { visibleLine } from '../terminal/visible';
import { copyClientSettings } from './client-settings';
import { describeKey, keyForRun, type RunKeyFlags } from './key';
import { OtherTokens } from './other-tokens';
import { keepNewFiles, makeSnapshots } from './snapshots';
import { printSummary } from './summary';
import { sharedServerFolders } from './walls/client-servers';
import type { Plan } from './walls/plan';
import { foldersToHide, findSandbox, runInside } from './walls/walls';

export interface RunFlags extends RunKeyFlags {
  reason?: string;
  vault?: string;
}

export async function run([name, ...args]: [string, ...string[]], flags: RunFlags): Promise<void> {
  checkCommandExists(name);
  // The server would refuse it only once there is work to file.
  if ((flags.reason?.length ?? 0) > LIMITS.reasonCharacters)
    throw failure('wrongUsage', `--reason takes at most ${LIMITS.reasonCharacters} characters.`);
  const sandbox = await findSandbox();
  const { admin, vaultFlag } = await findOrStartServer(flags.vault);
  const server = await admin.describeServer();
  const vault = localVault(server);
  if (!vault) {
    const message = `The vault is not at ${server.vault} on this machine, so it cannot be walled off.`;
    throw failure('wrongUsage', message, 'Set LETTUCE_VAULT to its folder here.');
  }
  const key = await keyForRun(admin, server, [name, ...args], flags);
  console.error(visibleLine(describeKey(key, vault)));

  const { label } = key;
  // A server that is started again may have another port.
  const locate = (): Admin => new Admin({ vault: vaultFlag });
  const copy = await openCopy({ vault, label, reason: flags.reason, admin: locate });
  try {
    const ownFolder = path.join(homeOfCopy(vault, label), 'client-settings');
    const tokens = await OtherTokens.find(server, { vault, label, adminToken: admin.token });
    await copyClientSettings({ server, vault, copy: copy.path, ownFolder, tokens });
    const argv = [commandInCopy(name, vault, copy.path), ...args];
    const plan: Plan = {
      copy: copy.path,
      hidden: foldersToHide(server, vault),
      unshared: sharedServerFolders(argv),
      standIns: tokens.makeStandIns(ownFolder),
      // Last, since the steps above make folders that the snapshots must have.
      snapshots: makeSnapshots(ownFolder, tokens.foldersToSnapshot(clientOfCommand(argv))),
    };
    process.exitCode = await runInside(sandbox, plan, argv, tokens.environment());
    holdOffSignals();
    tokens.keepChanges(plan.standIns);
    keepNewFiles(ownFolder);
  } catch (fault) {
    await copy.finish();
    if (!(fault as NodeJS.ErrnoException).syscall) throw fault;
    const why = (fault as Error).message;
    throw failure('unusableFile', `The run cannot be set up: ${why}. The command was not run.`);
  }
  const outcome = await copy.finish();
  await printSummary(locate, outcome, copy.path);
  if (outcome.problem) process.exitCode ||= exitCodeOf(outcome.problem);
}

/** People press Ctrl-C several times to leave a client. One too many must not cut the filing short. */
function holdOffSignals(): void {
  process.on('SIGHUP', () => {});
  process.once('SIGINT', () =>
    console.error('\nFiling the rest. Ctrl-C again leaves that to the next run.'),
  );
}

function checkCommandExists(name: string): void {
  if (onPath(name.includes('/') ? path.resolve(name) : name)) return;
  const where = name.includes('/') ? 'is not a file that can be run' : 'is not a command on PATH';
  const hint =
    "Check its spelling. For a shell's alias or function, give the program that it runs.";
  throw failure('unknownCommand', `"${name}" ${where}.`, hint);
}

/** The command starts in the copy, so its path is made absolute. A program in the vault is run from the copy. */
function commandInCopy(name: string, vault: string, copy: string): string {
  if (!name.includes('/')) return name;
  const real = realPath(name);
  return isInside(real, vault) ? copy + real.slice(vault.length) : path.resolve(name);
}

/** `vaultFlag` finds that same server again. */
async function findOrStartServer(given?: string): Promise<{ admin: Admin; vaultFlag?: string }> {
  const { LETTUCE_URL, LETTUCE_VAULT } = process.env;
  const isInSettings = Boolean(LETTUCE_URL || LETTUCE_VAULT);
  const named = given ?? (isInSettings ? undefined : enclosingVault());
  try {
    const admin = new Admin({ vault: named });
    const { vault } = await admin.describeServer();
    return { admin, vaultFlag: named ?? (isInSettings ? undefined : vault) };
  } catch (fault) {
    const isAbsent = fault instanceof Failure && fault.problem.code === 'noServer';
    if (!isAbsent || (LETTUCE_URL && !given)) throw fault;
  }
  const { vault } = await startForNow(named ?? (LETTUCE_VAULT || (await vaultToServe())));
  console.error(visibleLine(`Started Lettuce for ${vault}. \`lettuce stop\` stops it.`));
  return { admin: new Admin({ vault }), vaultFlag: vault };
}
