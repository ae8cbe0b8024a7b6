// Plain CommonJS, so that both jest and the scripts can load it.
const { existsSync } = require('node:fs');
const { delimiter, join } = require('node:path');
const { env } = require('node:process');

/** The headless shell comes first, since it takes a third less processor time. */
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
];

/** A tab lives for a second or two, which is too short for optimized code to pay. */
const FLAGS = ['--disable-gpu', '--disable-quic', '--js-flags=--no-turbofan --no-maglev'];

/** Loaded late, since `npm test` imports this file before it installs the dependencies. */
const playwright = () => require('playwright-core').chromium;

function findChromium() {
  const usual = [
    ...NAMES.flatMap((name) => env.PATH.split(delimiter).map((folder) => join(folder, name))),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
  ];
  return (
    env.CHROMIUM_PATH || usual.find(existsSync) || [playwright().executablePath()].find(existsSync)
  );
}

function launchChromium() {
  const executablePath = findChromium();
  if (!executablePath) {
    throw new Error('No Chromium or Chrome was found. Install one, or set CHROMIUM_PATH.');
  }
  return playwright().launch({ executablePath, args: FLAGS });
}

module.exports = { findChromium, launchChromium };
