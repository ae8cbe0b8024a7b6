// The walls on Linux and WSL: the machine as it is, with empty folders over what is hidden.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { isWithin } from '#markdown';
import { outermost } from '#vault/settings';
import { attempt } from '../../attempt';
import { failure } from '../../exit-codes';
import { findProgram } from '../../serve/find-program';
import { otherPathsTo, parseMounts } from './mounts';
import {
  type Confinement,
  identityOf,
  type Plan,
  type Sandbox,
  type Snapshot,
  type StandIn,
} from './plan';

const WHOLE_MACHINE = [
  ...['--dev-bind', '/', '/'],
  // Another process's entry in /proc would lead to its environment and its view of the files.
  ...['--unshare-pid', '--proc', '/proc'],
  // Root could otherwise unmount the walls.
  ...['--cap-drop', 'ALL'],
  '--die-with-parent',
];
const UBUNTU_RESTRICTION = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';

/** Gets bubblewrap if the machine has none, and sees that it works here. */
export async function findBubblewrap(): Promise<Sandbox> {
  const bwrap = await findProgram({
    title: 'bubblewrap',
    commands: ['bwrap'],
    packages: { conda: 'bubblewrap', apt: 'bubblewrap' },
  });
  if (!bwrap) {
    const message = 'No bubblewrap was found, and no command is run without its walls.';
    throw failure('noSandbox', message, 'Install the package bubblewrap.');
  }
  const test = spawnSync(bwrap, [...WHOLE_MACHINE, '/bin/sh', '-c', ':'], { encoding: 'utf8' });
  if (test.status === 0) return (plan, argv) => confine(bwrap, plan, argv);
  const message = `bubblewrap cannot build the walls here, so the command was not run: ${test.stderr.trim()}`;
  throw failure('noSandbox', message, remedy(bwrap));
}

function confine(
  bwrap: string,
  { copy, hidden, unshared, standIns, snapshots }: Plan,
  argv: string[],
): Confinement {
  const mounts = parseMounts(fs.readFileSync('/proc/self/mountinfo', 'utf8'));
  const pathsTo = (file: string): string[] => [
    file,
    ...otherPathsTo(file, mounts).filter((other) => fs.existsSync(other)),
  ];
  const closed = outermost(hidden.flatMap(pathsTo));
  const folders = closed.filter((each) => fs.statSync(each).isDirectory());
  const sockets = closed.filter((each) => !folders.includes(each));
  const isOpen = (file: string): boolean => !folders.some((folder) => isWithin(file, folder));
  const replaced = standIns
    .flatMap(({ file, standIn }) => pathsTo(file).map((each) => ({ file: each, standIn })))
    .filter(({ file }) => isOpen(file));
  const snapshotMounts = snapshots.flatMap((snapshot) =>
    pathsTo(snapshot.folder)
      .filter((folder) => isOpen(folder) && identityOf(folder) === identityOf(snapshot.folder))
      .flatMap((folder) => mountSnapshot({ ...snapshot, folder }, replaced)),
  );
  const wrapper = [
    ...[bwrap, ...WHOLE_MACHINE],
    ...snapshotMounts,
    ...folders.flatMap((folder) => ['--tmpfs', folder]),
    ...unshared.flatMap((folder) => ['--perms', '0700', '--tmpfs', folder]),
    ...sockets.flatMap((socket) => ['--ro-bind', '/dev/null', socket]),
    ...replaced.flatMap(({ file, standIn }) => ['--bind', standIn, file]),
    ...['--bind', copy, copy, '--chdir', copy],
    // A write to the vault's path must fail, or the command would take it for saved.
    ...folders.flatMap((folder) => ['--remount-ro', folder]),
    '--',
  ];
  return { wrapper, argv, closed: [...closed, ...unshared, ...replaced.map(({ file }) => file)] };
}

/** The snapshot has its own symlinks. A file with a stand-in must not be mounted under that stand-in. */
function mountSnapshot({ folder, snapshot, names }: Snapshot, standIns: StandIn[]): string[] {
  const entries = names
    .map((name) => path.join(folder, name))
    .filter((entry) => !standIns.some(({ file }) => file === entry))
    .filter((entry) => attempt(() => !fs.lstatSync(entry).isSymbolicLink()))
    .flatMap((entry) => ['--dev-bind-try', entry, entry]);
  return ['--bind', snapshot, folder, ...entries];
}

function remedy(bwrap: string): string {
  if (!fs.existsSync(UBUNTU_RESTRICTION) || fs.readFileSync(UBUNTU_RESTRICTION, 'utf8') !== '1\n') {
    return (
      'It needs user namespaces, which WSL 1, most containers and the sysctl ' +
      'user.max_user_namespaces=0 do not allow.'
    );
  }
  const profile = `abi <abi/4.0>, profile bwrap "${fs.realpathSync(bwrap)}" flags=(unconfined) { userns, }`;
  return [
    'Ubuntu restricts user namespaces. Allow them to bubblewrap, once:',
    `  echo '${profile}' | sudo tee /etc/apparmor.d/bwrap`,
    '  sudo apparmor_parser --replace /etc/apparmor.d/bwrap',
  ].join('\n');
}
