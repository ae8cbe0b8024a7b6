import fs from 'node:fs';
import os from 'node:os';
import { readSettings } from './settings';

const read = (LETTUCE_PUBLIC_URL: string, LETTUCE_ADMIN_TOKEN?: string) =>
  readSettings({ LETTUCE_VAULT: os.tmpdir(), LETTUCE_PUBLIC_URL, LETTUCE_ADMIN_TOKEN }).publicUrl;

test.each([
  ['', undefined],
  ['HTTPS://Notes.test:443/', 'https://notes.test'],
  ['http://[::1]:4747', 'http://[::1]:4747'],
])('the public address %j is read as %s', (given, expected) => {
  expect(read(given)).toBe(expected);
});

test.each(['notes.test', 'http://notes.test', 'https://notes.test/mcp', 'https://a:b@notes.test'])(
  'the public address %s is refused',
  (given) => expect(() => read(given)).toThrow('LETTUCE_PUBLIC_URL must be'),
);

test('a short admin token is refused at a public address', () => {
  expect(() => read('https://notes.test', 'lettuce')).toThrow('at least 20 characters');
});

test('a state folder that agents could read is refused, however its path reaches the vault', () => {
  const dir = fs.mkdtempSync(`${os.tmpdir()}/lettuce-settings-`);
  fs.mkdirSync(`${dir}/vault`);
  fs.symlinkSync(`${dir}/vault`, `${dir}/link`);
  const stateDir = (env: object) => readSettings({ LETTUCE_VAULT: `${dir}/link`, ...env }).stateDir;
  try {
    for (const env of [
      { LETTUCE_STATE_DIR: `${dir}/vault` },
      { LETTUCE_STATE_DIR: `${dir}/vault/state` },
      { LETTUCE_STATE_DIR: `${dir}/link/state` },
      { XDG_STATE_HOME: `${dir}/link/state` },
    ]) {
      expect(() => stateDir(env)).toThrow('is inside the vault');
    }
    for (const folder of [`${dir}/state`, `${dir}/link/.state`]) {
      expect(stateDir({ LETTUCE_STATE_DIR: folder })).toBe(folder);
    }
  } finally {
    fs.rmSync(dir, { recursive: true });
  }
});
