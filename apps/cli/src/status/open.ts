import { spawn } from 'node:child_process';
import { onPath } from '#vault/settings';
import type { Admin } from '../rest/admin';
import { reviewLink } from '../serve/welcome';

export async function open(admin: Admin): Promise<void> {
  // Check the server and the token first, so that a fault is told here and not in the browser.
  await admin.call('GET', '/server');
  const url = reviewLink({ url: admin.server.url, adminToken: admin.token });
  admin.print({ url }, () => url);

  const usual = process.platform === 'darwin' ? 'open' : (onPath('wslview') ?? 'xdg-open');
  spawn(process.env.BROWSER || usual, [url], { stdio: 'ignore', detached: true })
    .on('error', () => console.error('No browser could be started. Open that link yourself.'))
    .unref();
}
