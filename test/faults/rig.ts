import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import { type Action, type Principal, THE_PERSON } from '#proposals';
import type { Envelope } from '#queue';
import { log } from '#service';
import { IndexReader, Vault } from '#vault';
import { LocalIndexer } from '../../apps/worker/src/indexing/local-indexer';
import { createWorker, type Worker } from '../../apps/worker/src/worker';
import { type Files, readFiles, saveFiles } from '../system/files';
import { FaultyDisk, type FileSystem, type Operation } from './faulty-disk';
import { LOSSES, Unsynced } from './unsynced';

/** Every vault of the rig has these keys. */
export const HELPER = { kind: 'key', label: 'helper', hash: 'of helper' } as const;
export const SCRIBE = { kind: 'key', label: 'scribe', hash: 'of scribe' } as const;
const KEYS = [
  { label: HELPER.label, hash: HELPER.hash, mode: 'propose', createdAt: '2025-01-01T00:00:00Z' },
  { label: SCRIBE.label, hash: SCRIBE.hash, mode: 'write', createdAt: '2025-01-02T00:00:00Z' },
];

/** A command of the person's, unless it names another principal. */
export type Sent = Action & { principal?: Principal };

export const CRASHES = ['kill', ...LOSSES] as const;
export type Crash = (typeof CRASHES)[number];

/** One vault, with a worker on a faulty disk and a clock that moves only when told. */
export class Rig {
  private readonly base = fs.realpathSync(fs.mkdtempSync(`${scratchFolder()}/lettuce-faults-`));
  readonly root = `${this.base}/vault`;
  readonly stateDir = `${this.base}/state`;
  /** One index outlives every crash: it is rebuilt from the notes, and has tests of its own. */
  readonly indexer = new LocalIndexer({
    stateDir: `${this.base}/index`,
    vault: this.emptyVault(),
    onOutsideChange: () => {},
    onStatus: () => {},
    onFault: () => {},
  });
  private readonly index = new IndexReader(
    { root: this.root, stateDir: `${this.base}/index` },
    () => {},
  );
  vault!: Vault;
  worker!: Worker;
  unsynced!: Unsynced;
  now = 0;
  /** All that the workers have warned of since the last reset. */
  printed: string[] = [];
  private fileSystem: FileSystem = 'ordinary';
  private life = { isOver: false };
  private hook?: (operation: Operation) => Error | undefined | void;

  private emptyVault() {
    fs.mkdirSync(this.root);
    return new Vault(this.root, this.stateDir);
  }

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
    saveFiles(this.stateDir, { 'keys.json': JSON.stringify({ keys: KEYS }) });
    // Or a move would take the last case's notes for ones that are being saved.
    await this.indexer.update(Object.keys(earlier));
    if (!this.index.isReady()) await this.indexer.catchUp();
    this.unsynced = new Unsynced(`${this.base}/stash`);
    this.now = Date.parse('2026-01-01T00:00:00Z');
    this.printed = [];
    this.fileSystem = fileSystem;
    this.hook = undefined;
    await this.start();
  }

  async start() {
    this.worker?.secondLook.lateWrites.close();
    const life = (this.life = { isOver: false });
    const before = (operation: Operation) => this.hook?.(operation) ?? undefined;
    const sleep = async () => void (life.isOver || before({ kind: 'pause', file: '' }));
    this.vault?.hidden.close();
    this.vault = Object.assign(new Vault(this.root, this.stateDir), { index: this.index });
    this.worker = createWorker({
      vault: this.vault,
      disk: new FaultyDisk(this.unsynced, this.fileSystem, before, () => life.isOver),
      indexer: this.indexer,
      acquireLock: () => true,
      announce: () => {},
      clock: { now: () => this.now, sleep },
    });
    await this.worker.recovery.enqueue();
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
    await this.worker.tasks.idle();
    if (crash !== 'kill') this.unsynced.cutPower(crash, random);
  }

  envelope(sent: Sent): Envelope {
    const command = { principal: THE_PERSON, ...sent };
    return { id: randomUUID(), command, deadline: this.now + 30_000 };
  }

  /** The answer, unless the worker died before it could give one. */
  async deliver(envelope: Envelope, earlierStarts = 0): Promise<any> {
    const { answer } = await this.worker.engine.handle(envelope, earlierStarts);
    return this.isDead ? undefined : answer;
  }

  send(command: Sent) {
    return this.deliver(this.envelope(command));
  }

  /** Lets time pass, with the calls of `cleanUp` that the worker's timer would make. */
  async wait(milliseconds: number) {
    this.now += milliseconds;
    await this.worker.cleanUp.run();
    await this.worker.tasks.idle();
  }

  /** Long enough for a write-back, and for the look at what it displaced. */
  async tidy() {
    await this.wait(1000);
    await this.wait(250);
  }

  /** Long enough for a second look, and for another at what the first displaced. */
  async settle() {
    for (let round = 0; round < 4; round += 1) await this.wait(1000);
  }

  async close() {
    this.worker?.secondLook.lateWrites.close();
    this.index.close();
    await this.indexer.close();
    fs.rmSync(this.base, { recursive: true });
  }
}

export function useRig() {
  const rig = new Rig();
  beforeAll(() => {
    log.level = 'silent';
    jest.spyOn(log, 'warn').mockImplementation((text) => {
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
