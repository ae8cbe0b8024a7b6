import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import type { Command } from '#proposals';
import type { Envelope } from '#queue';
import { Vault } from '#vault';
import { Engine } from '../../apps/worker/src/engine';
import { Indexer } from '../../apps/worker/src/indexing';
import { type Files, readFiles, saveFiles } from '../system/files';
import { FaultyDisk, type FileSystem, type Operation } from './faulty-disk';
import { type Loss, Unsynced } from './unsynced';

const mockPause = { hook: () => {} };
jest.mock('node:timers/promises', () => ({
  ...jest.requireActual('node:timers/promises'),
  setTimeout: async () => mockPause.hook(),
}));

export type Crash = 'kill' | Loss;

/** One vault, with an engine on a faulty disk and a clock that moves only when told. */
export class Rig {
  private readonly base = fs.realpathSync(fs.mkdtempSync(`${scratchFolder()}/lettuce-faults-`));
  readonly root = `${this.base}/vault`;
  readonly stateDir = `${this.base}/state`;
  /** One index outlives every crash: it is rebuilt from the notes, and has tests of its own. */
  readonly indexer = new Indexer({
    root: this.root,
    stateDir: `${this.base}/index`,
    vaultIsPresent: () => true,
    onOutsideChange: () => {},
  });
  vault!: Vault;
  engine!: Engine;
  unsynced!: Unsynced;
  now = 0;
  /** All that the workers have printed since the last reset. */
  printed: string[] = [];
  private fileSystem: FileSystem = 'ordinary';
  private life = { isOver: false };
  private hook?: (operation: Operation) => Error | undefined | void;

  /** Makes a vault that Lettuce has never written in, and starts a worker. */
  async reset(notes: Files, fileSystem: FileSystem = 'ordinary') {
    const earlier = fs.existsSync(this.root) ? readFiles(this.root) : {};
    for (const name of ['vault', 'state', 'stash', 'index']) {
      const folder = `${this.base}/${name}`;
      fs.mkdirSync(folder, { recursive: true });
      for (const entry of name === 'index' ? [] : fs.readdirSync(folder)) {
        fs.rmSync(`${folder}/${entry}`, { recursive: true });
      }
    }
    saveFiles(this.root, notes);
    // Or a move would take the last case's notes for ones that are being saved.
    this.indexer.update(Object.keys(earlier));
    this.unsynced = new Unsynced(`${this.base}/stash`);
    this.now = Date.parse('2026-01-01T00:00:00Z');
    this.printed = [];
    this.fileSystem = fileSystem;
    this.hook = undefined;
    await this.start();
  }

  async start() {
    const life = (this.life = { isOver: false });
    const before = (operation: Operation) => this.hook?.(operation) ?? undefined;
    mockPause.hook = () => void (life.isOver || before({ kind: 'pause', file: '' }));
    this.vault = new Vault(this.root, this.stateDir, () => {});
    this.engine = new Engine({
      vault: this.vault,
      disk: new FaultyDisk(this.unsynced, this.fileSystem, before, () => life.isOver),
      indexer: this.indexer,
      holdLock: () => true,
      announce: () => {},
      now: () => this.now,
    });
    await this.engine.recover();
  }

  get isDead() {
    return this.life.isOver;
  }

  /** Calls `hook` before each operation from now on, counting from 0. It may return a fault. */
  onStep(hook?: (step: number, operation: Operation) => Error | undefined | void) {
    let step = 0;
    this.hook = hook && ((operation) => hook(step++, operation));
  }

  kill() {
    this.life.isOver = true;
    return new Error('The worker is dead.');
  }

  /** Ends the worker if it still lives, and takes from the disk what this crash would. */
  async crash(crash: Crash, random: () => number = () => 0) {
    this.kill();
    this.onStep();
    await this.engine.idle();
    if (crash !== 'kill') this.unsynced.cutPower(crash, random);
  }

  envelope(command: Command): Envelope {
    return { id: randomUUID(), command, deadline: this.now + 30_000 };
  }

  /** The answer, unless the worker died before it could give one. */
  async deliver(envelope: Envelope, earlierStarts = 0): Promise<any> {
    const { answer } = await this.engine.handle(envelope, earlierStarts);
    return this.isDead ? undefined : answer;
  }

  send(command: Command) {
    return this.deliver(this.envelope(command));
  }

  /** Lets time pass, with the calls of `tidy` that the worker's timer would make. */
  async wait(milliseconds: number) {
    this.now += milliseconds;
    await this.engine.tidy();
    await this.engine.idle();
  }

  /** Long enough for a second look, and for another at what the first displaced. */
  async settle() {
    for (let round = 0; round < 3; round += 1) await this.wait(1000);
  }

  async close() {
    await this.indexer.close();
    fs.rmSync(this.base, { recursive: true });
  }
}

export function useRig() {
  const rig = new Rig();
  beforeAll(() => {
    jest.spyOn(console, 'error').mockImplementation((text) => {
      if (!rig.isDead) rig.printed.push(String(text));
    });
  });
  afterAll(() => rig.close());
  return rig;
}

/** In memory where the system offers that: no sync is real here, so a disk would add only time. */
function scratchFolder() {
  return fs.existsSync('/dev/shm') ? '/dev/shm' : os.tmpdir();
}
