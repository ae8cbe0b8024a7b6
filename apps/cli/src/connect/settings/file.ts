import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { formatOf } from '#clients';
import { realPath } from '#vault/settings';
import { failure } from '../../exit-codes';
import { isObject, valueAt, type Format, type Path } from './format';
import { json } from './json';
import { toml } from './toml';

const plainText: Format = {
  parse: (text) => text || undefined,
  set: (_text, _path, value) => (value as string | undefined) ?? '',
};

const FORMATS = { json, toml, text: plainText };

/** A client's settings file, changed in memory until it is saved. Each fault names the file. */
export class SettingsFile {
  /** Undefined if there is no such file, here and in `text`. */
  private readonly original: string | undefined;
  private readonly byteOrderMark: string;
  private readonly format: Format;
  private text: string | undefined;
  private backup: string | undefined;
  holdsKey = false;

  constructor(readonly path: string) {
    const text = this.orRefuse(() => readText(path));
    this.byteOrderMark = text?.startsWith('\ufeff') ? '\ufeff' : '';
    this.original = this.text = text?.slice(this.byteOrderMark.length);
    this.format = FORMATS[formatOf(path)];
  }

  get exists(): boolean {
    return this.text !== undefined;
  }

  get isChanged(): boolean {
    return this.text !== this.original;
  }

  /** What `save` would write. */
  get bytes(): Buffer | undefined {
    return this.text === undefined ? undefined : Buffer.from(this.byteOrderMark + this.text);
  }

  get(at: Path): unknown {
    return this.orRefuse(() => valueAt(this.format.parse(this.text ?? ''), at));
  }

  set(at: Path, value: unknown): void {
    for (const [depth, key] of at.entries()) {
      const outer = this.get(at.slice(0, depth));
      const isList = typeof key === 'number';
      if (outer !== undefined && !(isList ? Array.isArray(outer) : isObject(outer)))
        this.refuse(`"${at.slice(0, depth).join('.')}" is not ${isList ? 'a list' : 'an object'}`);
    }
    this.text = this.orRefuse(() => this.format.set(this.text ?? '', at, value));
    const isListItem = typeof at.at(-1) === 'number';
    if (!isSame(this.get(at), value) && !(isListItem && value === undefined))
      this.refuse(`"${at.join('.')}", or what holds it, is there twice`);
  }

  /** Marks the file for removal, if it has neither a setting nor a comment left. */
  removeIfEmpty(): void {
    if (/^\s*(\{\s*\})?\s*$/.test(this.text ?? '')) this.text = undefined;
  }

  refuse(why: string, cause?: unknown): never {
    const message = `${this.path} cannot be changed: ${why}.`;
    const hint = 'It is as it was. Put that right, and try again.';
    throw Object.assign(failure('unusableFile', message, hint), { cause });
  }

  checkWritable(): void {
    this.orRefuse(() => {
      if (this.original !== undefined) fs.accessSync(this.path, fs.constants.W_OK);
      fs.accessSync(nearestFolder(realPath(this.path)), fs.constants.W_OK);
    });
  }

  /** Gives the backup's path, if it made one. */
  save(): string | undefined {
    return this.orRefuse(() => {
      if (this.holdsKey && this.original !== undefined) this.backup = backUp(realPath(this.path));
      this.write(this.text);
      return this.backup;
    });
  }

  /** Undoes `save`. */
  restore(): void {
    this.write(this.original);
    if (this.backup) fs.rmSync(this.backup);
  }

  private write(text: string | undefined): void {
    // Through a symlink, so that a file kept with someone's dotfiles stays there.
    const target = realPath(this.path);
    if (text === undefined) return fs.rmSync(target, { force: true });
    const mode = this.holdsKey ? 0o600 : fs.statSync(target, { throwIfNoEntry: false })?.mode;
    fs.mkdirSync(path.dirname(target), { recursive: true });
    replaceFile(target, this.byteOrderMark + text, mode);
  }

  private orRefuse<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (cause) {
      this.refuse((cause as Error).message, cause);
    }
  }
}

/** The settings files that one command works on. They are saved all together, or not at all. */
export class SettingsFiles {
  private readonly files = new Map<string, SettingsFile>();

  open(file: string): SettingsFile {
    const real = realPath(file);
    if (!this.files.has(real)) this.files.set(real, new SettingsFile(file));
    return this.files.get(real)!;
  }

  get changed(): SettingsFile[] {
    return [...this.files.values()].filter((file) => file.isChanged);
  }

  checkWritable(): void {
    for (const file of this.changed) file.checkWritable();
  }

  /** Gives the path of the backup of the file that holds the key, if it made one. */
  save(): string | undefined {
    const saved: SettingsFile[] = [];
    let backup: string | undefined;
    try {
      for (const file of this.changed) {
        backup = file.save() ?? backup;
        saved.push(file);
      }
      return backup;
    } catch (fault) {
      for (const file of saved) file.restore();
      throw fault;
    }
  }
}

/** Whether the two would be the same in a file, in whatever order a client saves their keys. */
export function isSame(one: unknown, other: unknown): boolean {
  const asSaved = (value: unknown): unknown => JSON.parse(JSON.stringify({ value }));
  return isDeepStrictEqual(asSaved(one), asSaved(other));
}

/** All at once, so that a full disk leaves the file as it was. */
export function replaceFile(file: string, content: string | Buffer, mode?: number): void {
  const temporary = `${file}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(temporary, content, { mode, flag: 'wx', flush: true });
    if (mode) fs.chmodSync(temporary, mode);
    fs.renameSync(temporary, file);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

function nearestFolder(file: string): string {
  const folder = path.dirname(file);
  return fs.existsSync(folder) ? folder : nearestFolder(folder);
}

function readText(file: string): string | undefined {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })) return undefined;
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(file));
}

function backUp(file: string): string {
  let backup = `${file}.bak`;
  for (let number = 2; fs.existsSync(backup); number++) backup = `${file}.${number}.bak`;
  fs.copyFileSync(file, backup, fs.constants.COPYFILE_EXCL);
  return backup;
}
