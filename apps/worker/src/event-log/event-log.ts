import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { type Layout, statsOf } from '#vault';
import type { Disk } from '../disk/disk';
import { makeFolders, replaceDurably } from '../disk/durable';
import type { CommandId, Entry, LoggedEvent } from './entry';
import { formatLine, type LogLine, readLog } from './log-format';

/** A line may be on the disk although writing it failed, so a restart may act on it. */
export class UncertainAppend extends Error {}

/**
 * The event log, and the same in memory.
 *
 * 1. An event is synced to the log before it is projected anywhere.
 * 2. An entry gets its outcome only after all its projections are synced. That line is not
 *    synced by itself: if it is lost, the entry is the last one, and is projected again.
 * 3. A finished entry is erased, but for its receipt, which stays until the command's deadline.
 * 4. At start-up, and after a failed write or sync, what can be read in the file may not be on the
 *    disk. So it is not trusted: it is written anew from memory before anything rests on it.
 */
export class EventLog {
  private readonly live = new Map<string, Entry>();
  private readonly receipts = new Map<string, { deadline: number; outcome: string }>();
  private trusted = false;
  private damaged: string[];

  constructor(
    private readonly layout: Layout,
    private readonly disk: Disk,
  ) {
    const { lines, damaged } = readLog(layout.eventLog);
    for (const line of lines) this.remember(line);
    this.damaged = damaged;
  }

  entries(): Entry[] {
    return [...this.live.values()];
  }

  entry(command: string): Entry | undefined {
    return this.live.get(command);
  }

  outcomeOf(command: string): string | undefined {
    return this.receipts.get(command)?.outcome;
  }

  /** Makes sure that the disk has all that is in memory. */
  secure(): void {
    if (!this.trusted) this.rewrite();
  }

  begin({ command, deadline }: CommandId, answer: object, events: LoggedEvent[]): Entry {
    this.commit({ command, deadline, answer, events });
    return this.live.get(command) as Entry;
  }

  extend({ command, deadline }: Entry, events: LoggedEvent[]): void {
    if (events.length > 0) this.commit({ command, deadline, events });
  }

  /** For a command without events: delivered again, it might be decided otherwise. */
  receipt({ command, deadline }: CommandId, outcome: string): void {
    this.commit({ command, deadline, outcome });
  }

  finish({ command, deadline }: CommandId, outcome: string): void {
    const line = { command, deadline, outcome };
    this.remember(line);
    try {
      if (this.trusted) this.disk.append(this.layout.eventLog, formatLine(line));
    } catch {
      // The command itself is durable. Rule 4 meets the fault again before the next one.
      this.trusted = false;
    }
  }

  /** Erases the finished entries but those still `needed`, and the receipts past their deadline. */
  erase(now: number, needed: (entry: Entry) => boolean): void {
    const finished = this.entries().filter((entry) => entry.outcome && !needed(entry));
    const expired = [...this.receipts].filter(([, { deadline }]) => deadline < now);
    for (const { command } of finished) this.live.delete(command);
    for (const [command] of expired) this.receipts.delete(command);
    if (finished.length + expired.length > 0 || !this.trusted) this.rewrite();
  }

  /** When `erase` next has something to do; undefined if the log is empty. */
  nextErasure(now: number): number | undefined {
    if (this.live.size > 0 || !this.trusted) return now;
    let last: number | undefined;
    for (const { deadline } of this.receipts.values()) last = Math.max(last ?? 0, deadline + 1);
    return last;
  }

  /** Moves an entry that can never be projected out of the way, losing none of it. */
  setAside(entry: Entry): void {
    this.keepAside(formatLine(entry));
    this.finish(entry, 'setAside');
  }

  /** The files that hold what was set aside, until the person removes them. */
  setAsideFiles(): string[] {
    const folder = this.layout.setAside;
    return statsOf(folder) ? fs.readdirSync(folder) : [];
  }

  private keepAside(content: string): void {
    makeFolders(this.disk, this.layout.setAside);
    replaceDurably(this.disk, `${this.layout.setAside}/${randomUUID()}.jsonl`, content);
  }

  private commit(line: LogLine): void {
    this.secure();
    this.trusted = false;
    this.disk.append(this.layout.eventLog, formatLine(line));
    try {
      this.disk.sync(this.layout.eventLog);
    } catch (fault) {
      this.takeBack(fault);
    }
    this.trusted = true;
    this.remember(line);
  }

  private takeBack(fault: unknown): never {
    try {
      this.rewrite();
    } catch {
      throw new UncertainAppend('The event log could not be synced.', { cause: fault });
    }
    throw fault;
  }

  private rewrite(): void {
    this.trusted = false;
    if (this.damaged.length > 0) this.keepAside(`${this.damaged.join('\n')}\n`);
    this.damaged = [];
    const receipts = [...this.receipts]
      .filter(([command]) => !this.live.has(command))
      .map(([command, receipt]) => ({ command, ...receipt }));
    const lines: LogLine[] = [...receipts, ...this.live.values()];
    replaceDurably(this.disk, this.layout.eventLog, lines.map(formatLine).join(''));
    this.trusted = true;
  }

  private remember({ command, deadline, answer, events = [], outcome }: LogLine): void {
    if (answer) this.live.set(command, { command, deadline, answer, events: [] });
    const entry = this.live.get(command);
    for (const event of events) entry?.events.push(event);
    if (outcome === undefined) return;
    if (entry) entry.outcome = outcome;
    this.receipts.set(command, { deadline, outcome });
  }
}
