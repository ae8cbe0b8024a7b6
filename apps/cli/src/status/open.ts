import { spawn } from 'node:child_process';
import type { Admin } from '../rest/admin';
import { reviewLink } from '../serve/welcome';
import { onPath } from '#vault/settings';

export async function open(admin: Admin): Promise<void> {
  // A clear refusal here beats a blank page there.
  await admin.call('GET', '/server');
  const url = reviewLink({ url: admin.server.url, adminToken: admin.token });
  admin.print({ url }, () => url);

  const usual = process.platform === 'darwin' ? 'open' : (onPath('wslview') ?? 'xdg-open');
  spawn(process.env.BROWSER || usual, [url], { stdio: 'ignore', detached: true })
    .on('error', () => console.error('No browser could be started. Open that link yourself.'))
    .unref();
}
