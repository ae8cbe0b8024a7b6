import fs from 'node:fs';
import path from 'node:path';
import type { ClientConfiguration } from '#clients';
import { failure } from '../exit-codes';
import { entriesIn, withEntry } from './merge-json';

interface ClientFile {
  path: string;
  /** The MCP servers in the file, by name. */
  entries: Record<string, unknown>;
  /** Gives the backup's path, if there was a file to back up. */
  write(configuration: ClientConfiguration): string | undefined;
}

/** Checks that a configuration like `sample` could be merged into the file, changing nothing. */
export function openClientFile(file: string, sample: ClientConfiguration): ClientFile {
  withFileFailure(file, () => {
    merged(file, sample);
    const exists = fs.existsSync(file);
    if (exists) fs.accessSync(file, fs.constants.W_OK);
    let folder = path.dirname(exists ? fs.realpathSync(file) : file);
    while (!fs.existsSync(folder)) folder = path.dirname(folder);
    fs.accessSync(folder, fs.constants.W_OK);
  });
  return {
    path: file,
    entries: withFileFailure(file, () => entriesIn(textOf(file), sample.json?.section ?? '')),
    write: (configuration) =>
      withFileFailure(file, () => replace(file, merged(file, configuration))),
  };
}

function merged(file: string, { json }: ClientConfiguration): string {
  if (!json) throw new Error('this client has no JSON configuration');
  return withEntry(textOf(file), json.section, json.name, json.entry);
}

function textOf(file: string): string {
  const bytes = fs.lstatSync(file, { throwIfNoEntry: false }) && fs.readFileSync(file);
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
}

function replace(file: string, text: string): string | undefined {
  const old = fs.statSync(file, { throwIfNoEntry: false });
  // Through a symlink, so that a file kept with someone's dotfiles stays there.
  const target = old ? fs.realpathSync(file) : file;
  fs.mkdirSync(path.dirname(target), { recursive: true });
  const backup = old && backUp(target);
  const temporary = `${target}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(temporary, text, { mode: 0o600, flag: 'wx', flush: true });
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
  return backup;
}

function backUp(file: string): string {
  let backup = `${file}.bak`;
  for (let number = 2; fs.existsSync(backup); number++) backup = `${file}.${number}.bak`;
  fs.copyFileSync(file, backup, fs.constants.COPYFILE_EXCL);
  return backup;
}

function withFileFailure<Result>(file: string, action: () => Result): Result {
  try {
    return action();
  } catch (fault) {
    throw failure(
      'unusableFile',
      `${file} cannot be changed: ${(fault as Error).message}.`,
      'It is as it was. Put that right, or leave out --write and edit it yourself.',
    );
  }
}
