import type fs from 'node:fs';
import type { Move } from '#markdown';
import type { Attribution, NoteWrite, StateEvent } from '#proposals';
import { digestOf, statsOf, type Vault } from '#vault';
import type { Started } from '../event-log/entry';
import { trashPath } from './spare-names';
import type { Staging } from './staging';

type Writer = Pick<Attribution, 'agentLabel' | 'at'>;

/** Stages a write's new text and describes its step. Nothing visible changes yet. */
export class Planner {
  constructor(
    private readonly vault: Vault,
    private readonly staging: Staging,
  ) {}

  async write(
    { change, agentLabel }: NoteWrite,
    onCommit: StateEvent[],
    now: number,
  ): Promise<Started> {
    const { path } = change;
    const writer = { agentLabel, at: new Date(now).toISOString() };
    if (change.operation === 'create') {
      const after = digestOf(change.after);
      const staged = this.staging.name(after);
      const stats = await this.staging.stage(staged, change.after);
      this.staging.sync();
      const step = { kind: 'create', staged, path, inode: String(stats.ino), after } as const;
      return {
        type: 'writeStarted',
        step,
        onCommit: [...onCommit, attributed(path, writer, stats)],
      };
    }
    const note = statsOf(this.vault.layout.note(path));
    if (change.operation === 'modify') {
      const started = await this.replace(change, note, writer);
      this.staging.sync();
      return { ...started, onCommit: [...onCommit, ...started.onCommit] };
    }

    const before = digestOf(change.before);
    const kind = change.operation;
    const to = change.newPath ?? trashPath(this.vault.layout, path);
    // A moved note has no other copy, so no content of its staged file is safe to delete.
    const staged = kind === 'move' ? this.staging.name() : this.staging.name(before);
    const attribution = (note && this.vault.state.attribution(path, note)) ?? null;
    const attributions: StateEvent[] = [{ type: 'noteAttributed', path, attribution: null }];
    if (kind === 'move') attributions.push({ type: 'noteAttributed', path: to, attribution });
    const step = { kind, staged, path, inode: String(note?.ino), before, to };
    return { type: 'writeStarted', step, onCommit: [...onCommit, ...attributions] };
  }

  /** The last writer stays as it was. The caller syncs the staging folder, once for many files. */
  relink(texts: Texts, note: fs.BigIntStats, relinking: Move): Promise<Started> {
    return this.replace(texts, note, this.vault.state.attribution(texts.path, note), relinking);
  }

  private async replace(
    texts: Texts,
    note: fs.BigIntStats | undefined,
    writer: Writer | null,
    relinking?: Move,
  ): Promise<Started> {
    const { path } = texts;
    const [before, after] = [digestOf(texts.before), digestOf(texts.after)];
    const staged = this.staging.name(before, after);
    const stats = await this.staging.stage(staged, texts.after, note);
    return {
      type: 'writeStarted',
      step: { kind: 'replace', staged, path, inode: String(stats.ino), before, after, relinking },
      onCommit: writer ? [attributed(path, writer, stats)] : [],
    };
  }
}

interface Texts {
  path: string;
  before: string;
  after: string;
}

function attributed(path: string, { agentLabel, at }: Writer, stats: fs.BigIntStats): StateEvent {
  const attribution = { agentLabel, at, size: Number(stats.size), mtimeNs: String(stats.mtimeNs) };
  return { type: 'noteAttributed', path, attribution };
}
