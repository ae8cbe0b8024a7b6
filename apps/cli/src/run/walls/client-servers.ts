// Codex and Claude Code can hand a session to a background server that all their sessions share.
// One that runs outside the walls would run the agent's commands there. So would a session of
// Claude Code that the agent sent a message to.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { type Client, clientOfCommand } from '#clients';
import { realPath } from '#vault/settings';
import { settingsPath } from '../../connect/places';

/** Turns off Claude Code's background sessions. */
export const WITHOUT_SHARED_SERVER = { CLAUDE_CODE_DISABLE_AGENT_VIEW: '1' };

/**
 * The folders in which the clients find their servers and other sessions. They are made now, since
 * a server may start while the command runs.
 */
export function sharedServerFolders(argv: string[]): string[] {
  const [codex, claude] = [settingsPath('~/.codex/'), settingsPath('~/.claude/')];
  const isUsed = (client: Client, home: string): boolean =>
    fs.existsSync(home) || clientOfCommand(argv) === client;
  const uid = process.getuid?.();
  const folders: string[] = [];
  if (isUsed('codex', codex)) {
    folders.push(
      path.join(codex, 'app-server-control'),
      path.join(codex, 'app-server-daemon'),
      `/tmp/codex-daemon-${uid}`,
    );
  }
  if (isUsed('claude-code', claude)) folders.push(path.join(claude, 'sessions'));
  for (const folder of folders) fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Other users' sessions may need these names, so they are not made.
  const sockets = [process.env.XDG_RUNTIME_DIR || os.tmpdir(), '/tmp'].flatMap((parent) =>
    ['cc-socks', `cc-socks-${uid}`].map((name) => path.join(parent, name)),
  );
  return [...new Set([...folders, ...sockets.filter((each) => fs.existsSync(each))].map(realPath))];
}
