import fs from 'node:fs';
import { findChromium } from '../test/web/chromium.cjs';
import { inRoot, run } from './checkout.mjs';

/** Gets a browser for the page's tests if the machine has none. */
export async function ensureChromium() {
  if (findChromium()) return;
  // The package brings the libraries that it needs, which a bare container lacks.
  if (process.getuid() === 0 && fs.existsSync('/etc/debian_version')) {
    console.error('No Chromium was found. Installing it with apt.');
    const name = 'chromium-headless-shell';
    await run('apt-get', 'update', '-qq');
    await run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', name);
    if (findChromium()) return;
  }
  console.error("No Chromium was found. Getting Playwright's, into your cache.");
  await run(inRoot('node_modules/.bin/playwright-core'), 'install', 'chromium', '--no-shell');
  if (findChromium()) return;
  console.error("The page's tests will fail: install Chromium, or set CHROMIUM_PATH.");
}
