import fs from 'node:fs';
import path from 'node:path';
import { eventually } from './processes';

export type Files = Record<string, string | Buffer | null>;

/** Saves files as another program would; null removes a file or a folder. */
export function saveFiles(root: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (content === null) fs.rmSync(file, { recursive: true, force: true });
    else fs.writeFileSync(file, content);
  }
}

/** Starts over whenever a running worker puts a new file in the folder before it is gone. */
export function removeFolderInUse(folder: string) {
  return eventually(() => fs.rmSync(folder, { recursive: true }));
}

/** Every regular file under a folder with its text, leaving out dot folders unless asked. */
export function readFiles(root: string, { hidden = false } = {}, folder = '') {
  const files: Record<string, string> = {};
  for (const entry of fs.readdirSync(path.join(root, folder), { withFileTypes: true })) {
    const name = path.join(folder, entry.name);
    if (entry.name.startsWith('.') && !hidden) continue;
    if (entry.isDirectory()) Object.assign(files, readFiles(root, { hidden }, name));
    else if (entry.isFile()) files[name] = fs.readFileSync(path.join(root, name), 'utf8');
  }
  return files;
}
