import fs from 'node:fs';
import path from 'node:path';
import type { Envelope } from '#queue';
import type { Crash, Rig } from './rig';

export const AT_ONCE = ['truncate and write', 'write and rename', 'append'] as const;
export const WAYS = [
  ...AT_ONCE,
  'truncate, and write at the next step',
  'open, and write at the next step',
  'open, and write after the answer',
  'open, and append after another save',
  'open, and append much later',
] as const;
type Way = (typeof WAYS)[number];

/** Adds a line to a note, as another program would: it reads the note, and saves it durably. */
class Editor {
  /** The lines that have been saved. */
  readonly lines: string[] = [];
  /** Then its save holds only its own line. */
  foundNoNote = false;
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
    this.foundNoNote = !fs.existsSync(file);
    const text = this.foundNoNote ? '' : fs.readFileSync(file, 'utf8');
    const line = 'Typed by hand.\n';
    if (way === 'write and rename') {
      fs.writeFileSync(`${file}~`, text + line);
      fs.renameSync(`${file}~`, file);
      this.syncName();
      return void this.lines.push(line);
    }
    const appends = way.includes('append');
    const { O_APPEND, O_CREAT, O_TRUNC, O_WRONLY } = fs.constants;
    const flags = appends ? O_APPEND : way.startsWith('truncate') ? O_TRUNC : 0;
    const descriptor = fs.openSync(file, O_WRONLY | O_CREAT | flags);
    if (this.foundNoNote) this.syncName();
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
    const isNew = !fs.existsSync(this.file);
    fs.mkdirSync(path.dirname(this.file), { recursive: true });
    fs.appendFileSync(this.file, 'Typed in another window.\n');
    if (isNew) this.syncName();
    this.lines.push('Typed in another window.\n');
  }

  private syncName() {
    this.rig.unsynced.keepNames((name) => `${this.file}/`.startsWith(`${name}/`));
  }
}

export interface Race {
  way: Way;
  /** The step before which the editor begins. */
  at: number | 'while down';
  crashAt?: number;
  crash?: Crash;
}

/** Delivers a command while an editor saves `note`, and lets everything settle. */
export async function runRace(
  rig: Rig,
  envelope: Envelope,
  note: string,
  { way, at, crashAt, crash }: Race,
  random: () => number,
) {
  const editor = new Editor(rig, note, way);
  const isLate = way.endsWith('much later') && !crash;
  let count = 0;
  rig.onStep((step) => {
    count += 1;
    editor.nextStep();
    if (step === at) editor.begin();
    return step === crashAt ? rig.kill() : undefined;
  });
  const answer = await rig.deliver(envelope);
  for (const milliseconds of [900, 100, 1000]) {
    await rig.wait(milliseconds);
    if (!isLate) editor.finish();
  }
  rig.onStep();
  if (crash) {
    await rig.crash(crash, random);
    if (at === 'while down') editor.begin();
    rig.onStep(() => editor.nextStep());
    await rig.start();
    await rig.wait(900);
    editor.finish();
  }
  if (isLate) await rig.settle();
  editor.finish();
  await rig.settle();
  return { lines: editor.lines, foundNoNote: editor.foundNoNote, answer, count };
}
