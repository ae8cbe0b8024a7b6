// The walls on macOS. Its sandbox does not nest, so a client that has its own on is not wrapped:
// that sandbox is given the same denials.
import fs from 'node:fs';
import path from 'node:path';
import { clientOfCommand } from '#clients';
import { foldersAbove, isInside, realPath } from '#vault/settings';
import { entryFile } from '../../connect/places';
import { failure } from '../../exit-codes';
import { withOwnSandbox } from './own-sandbox';
import type { Confinement, Plan } from './plan';

export function seatbelt({ copy, hidden, unshared, standIns }: Plan, given: string[]): Confinement {
  // Codex cannot be given a server of its own here.
  const isCodex = clientOfCommand(given.slice(0, 1)) === 'codex' && !given.includes('--no-daemon');
  const argv = isCodex ? given.toSpliced(1, 0, '--no-daemon') : given;
  // Nothing can be shown in a file's place here, so a file with another key's token is closed.
  const withTokens = standIns.map(({ file }) => file);
  const denied = [...hidden.flatMap((each) => allBut(copy, each)), ...withTokens];
  const ownSandbox = withOwnSandbox(argv, copy, denied);
  if (ownSandbox) return { wrapper: [], argv: ownSandbox, closed: [] };

  const client = clientOfCommand(argv);
  const settings = client && realPath(entryFile(client, undefined));
  if (settings && withTokens.includes(settings)) {
    throw failure(
      'noSandbox',
      `${settings} holds the token of another key, and ${client} cannot run without that file.`,
      `Leave out --label, or run \`lettuce disconnect ${client}\` first.`,
    );
  }
  const closed = [...hidden, ...unshared, ...withTokens];
  return { wrapper: ['/usr/bin/sandbox-exec', '-p', profile(copy, closed)], argv, closed };
}

/** Of two rules that match, the later one decides. */
function profile(copy: string, closed: string[]): string {
  const quoted = (file: string): string => `"${file.replace(/["\\]/g, '\\$&')}"`;
  const filters = (kind: string, files: string[]): string =>
    files.map((file) => `(${kind} ${quoted(file)})`).join(' ');
  const aroundClosed = [...new Set(closed.flatMap(foldersAbove))];
  return [
    '(version 1)',
    '(allow default)',
    `(deny file-read* file-write* ${filters('subpath', closed)})`,
    ...closed.map(
      (file) => `(deny network-outbound (remote unix-socket (subpath ${quoted(file)})))`,
    ),
    `(allow file-read-metadata ${filters('literal', foldersAbove(copy))})`,
    `(allow file-read* file-write* (subpath ${quoted(copy)}))`,
    // The rules go by path, so no folder on the way to a closed one may be renamed.
    `(deny file-write-unlink ${filters('literal', [...aroundClosed, copy])})`,
    // These give another process's environment.
    '(deny process-info*)',
    '(allow process-info* (target same-sandbox))',
    '(deny sysctl-read (sysctl-name-prefix "kern.procargs"))',
  ].join('\n');
}

/** The paths that cover all of `folder` except the copy, for a sandbox that makes no exceptions. */
function allBut(copy: string, folder: string): string[] {
  if (folder === copy) return [];
  if (!isInside(copy, folder)) return [folder];
  return fs.readdirSync(folder).flatMap((name) => allBut(copy, path.join(folder, name)));
}
