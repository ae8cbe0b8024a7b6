import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { moveCopies } from './move-copies';
import { copiesOfVault, copyPath } from './places';

const [OLD, NEW] = ['/home/notes', '/home/Documents/garden'];
const cache = fs.mkdtempSync(path.join(os.tmpdir(), 'lettuce-copies-'));
jest.replaceProperty(process, 'env', { ...process.env, XDG_CACHE_HOME: cache });
afterAll(() => fs.rmSync(cache, { recursive: true }));

function save(vault: string, label: string, text: string): void {
  fs.mkdirSync(copyPath(vault, label), { recursive: true });
  fs.writeFileSync(`${copyPath(vault, label)}/Plan.md`, text);
}

function planOf(label: string): string {
  return fs.readFileSync(`${copyPath(NEW, label)}/Plan.md`, 'utf8');
}

test('working copies follow a moved and renamed vault, and one in the way is kept', () => {
  save(OLD, 'codex', 'unfiled');
  save(OLD, 'gemini', 'before the move');
  save(NEW, 'gemini', 'after the move');

  moveCopies(OLD, NEW);

  expect(fs.readdirSync(copiesOfVault(NEW)).sort().map(planOf)).toEqual([
    'unfiled',
    'before the move',
    'after the move',
  ]);
  expect(fs.existsSync(copiesOfVault(OLD))).toBe(false);
});
