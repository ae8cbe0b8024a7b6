import fs from 'node:fs';
import path from 'node:path';
import type { Rig } from './rig';

export const AT_ONCE = ['truncate and write', 'write and rename', 'append'] as const;
export const WAYS = [
  ...AT_ONCE,
  'truncate, and write at the next step',
  'open, and write at the next step',
  'open, and write after the answer',
  'open, and append after another save',
] as const;
export type Way = (typeof WAYS)[number];

/** Adds a line to a note, as another program would: it reads the note, and saves it durably. */
export class Editor {
  /** The lines that have been saved. */
  readonly lines: string[] = [];
  private readonly file: string;
  private rest?: () => void;

  constructor(
    private readonly rig: Rig,
    note: string,
    private readonly way: Way,
  ) {
    this.file = `${rig.root}/${note}`;
  }

  begin() {
    const { file, way } = this;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
    const line = 'Typed by hand.\n';
    if (way === 'write and rename') {
      fs.writeFileSync(`${file}~`, text + line);
      fs.renameSync(`${file}~`, file);
      this.syncName();
      return void this.lines.push(line);
    }
    const isNew = !fs.existsSync(file);
    const appends = way.includes('append');
    const { O_APPEND, O_CREAT, O_TRUNC, O_WRONLY } = fs.constants;
    const flags = appends ? O_APPEND : way.startsWith('truncate') ? O_TRUNC : 0;
    const descriptor = fs.openSync(file, O_WRONLY | O_CREAT | flags);
    if (isNew) this.syncName();
    this.rest = () => {
      if (way === 'open, and append after another save') this.saveAnother();
      if (!appends) fs.ftruncateSync(descriptor);
      fs.writeSync(descriptor, appends ? line : text + line);
      fs.closeSync(descriptor);
      this.lines.push(line);
    };
    if (!way.includes(',')) this.finish();
  }

  nextStep() {
    if (this.way.endsWith('next step')) this.finish();
  }

  finish() {
    this.rest?.();
    this.rest = undefined;
  }

  private saveAnother() {
    if (!fs.existsSync(this.file)) this.syncName();
    fs.appendFileSync(this.file, 'Typed in another window.\n');
    this.lines.push('Typed in another window.\n');
  }

  private syncName() {
    this.rig.unsynced.keepNames((name) => `${this.file}/`.startsWith(`${name}/`));
  }
}
