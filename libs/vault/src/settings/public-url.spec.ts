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
