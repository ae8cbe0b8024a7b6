import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { decodeLarge, jsonLine, type Layout, unlessMissing } from '#vault';
import { type Disk, makeFolders, replaceDurably } from '../disk/disk';
import type { LoggedEvent } from './events';
import { type CommandId, LogEntry, type LogLine } from './log-entry';
import { upgradeLines } from './upgrade';

interface Outcome {
  deadline: number;
  outcome: string;
  /** Its line, kept ready, since a busy log has thousands and is rewritten several times a second. */
  text: string;
}

const OUTCOME_GRACE_MS = 60_000;

/** A line may be on the disk although writing it failed, so a restart may act on it. */
export class UncertainAppend extends Error {}

/**
 * The event log, and the same in memory.
 *
 * 1. An event is synced to the log before it is projected anywhere.
 * 2. An entry gets its outcome once all its events are projected. That line is not synced by
 *    itself: if it is lost, the entry is the last one, and is completed again.
 * 3. Entries are erased oldest first, once their files are synced, so replaying those that are left
 *    never undoes a later one. The outcome's line stays until the command's deadline.
 * 4. At start-up, and after a failed write or sync, what can be read in the file may not be on the
 *    disk. So it is not trusted: it is written anew from memory before anything rests on it.
 */
export class EventLog {
  private readonly live = new Map<string, LogEntry>();
  private readonly outcomes = new Map<string, Outcome>();
  private trusted = false;
  private damaged: string[];

  constructor(
    private readonly layout: Layout,
    private readonly disk: Disk,
  ) {
    const { lines, damaged } = readLog(layout.eventLog);
    for (const line of upgradeLines(lines)) this.remember(line);
    this.damaged = damaged;
  }

  entries(): LogEntry[] {
    return [...this.live.values()];
  }

  unfinished(): LogEntry[] {
    return this.entries().filter(({ outcome }) => !outcome);
  }

  entry(command: string): LogEntry | undefined {
    return this.live.get(command);
  }

  outcomeOf(command: string): string | undefined {
    return this.outcomes.get(command)?.outcome;
  }

  /** Makes sure that the disk has all that is in memory. */
  ensureSynced(): void {
    if (!this.trusted) this.rewrite();
  }

  begin({ command, deadline }: CommandId, answer: object | null, events: LoggedEvent[]): LogEntry {
    this.append({ command, deadline, answer, events });
    return this.live.get(command) as LogEntry;
  }

  extend({ command, deadline }: LogEntry, events: LoggedEvent[]): void {
    if (events.length > 0) this.append({ command, deadline, events });
  }

  /** Records a command without events; otherwise a second delivery might be decided differently. */
  addOutcome({ command, deadline }: CommandId, outcome: string): void {
    this.append({ command, deadline, outcome });
  }

  finish({ command, deadline }: CommandId, outcome: string): void {
    this.remember({ command, deadline, outcome });
    const { text } = this.outcomes.get(command) as Outcome;
    try {
      if (this.trusted) this.disk.append(this.layout.eventLog, text);
    } catch {
      // The command itself is durable. The log is rewritten before the next one (rule 4).
      this.trusted = false;
    }
  }

  /**
   * Erases the synced entries, and the outcomes past their deadline. The steps stay from the first
   * entry that is `needed` on, since later steps say where a note has gone.
   */
  erase(now: number, needed: (entry: LogEntry) => boolean): void {
    let keepsSteps = false;
    for (const entry of this.entries()) {
      if (!entry.outcome || !entry.isSynced) break;
      keepsSteps ||= needed(entry);
      const stays = keepsSteps && entry.touchesNotes();
      if (stays ? entry.shrink(now) : this.live.delete(entry.command)) this.trusted = false;
    }
    for (const [command, { deadline }] of this.outcomes) {
      if (deadline >= now || this.live.has(command)) continue;
      this.outcomes.delete(command);
      this.trusted = false;
    }
    this.ensureSynced();
  }

  /** Expired outcomes alone wait for the last to expire, or for a minute, to save a rewrite for each. */
  hasErasable(now: number): boolean {
    if (this.live.size > 0 || !this.trusted) return true;
    const ages = [...this.outcomes.values()].map(({ deadline }) => now - deadline);
    const isLongExpired = ages.some((age) => age > OUTCOME_GRACE_MS);
    return isLongExpired || (ages.length > 0 && ages.every((age) => age > 0));
  }

  /** Moves an entry that can never be projected out of the way, losing none of it. */
  setAside(entry: LogEntry): void {
    this.keepAside(jsonLine(entry.toLine()));
    this.remember({ command: entry.command, deadline: entry.deadline, outcome: 'setAside' });
    this.rewrite();
  }

  /** The files that hold what was set aside, until the person removes them. */
  setAsideFiles(): string[] {
    return unlessMissing(() => fs.readdirSync(this.layout.setAside)) ?? [];
  }

  private keepAside(content: string | Buffer): void {
    makeFolders(this.disk, this.layout.setAside);
    replaceDurably(this.disk, `${this.layout.setAside}/${randomUUID()}.jsonl`, content);
  }

  private append(line: LogLine): void {
    this.ensureSynced();
    this.trusted = false;
    this.disk.append(this.layout.eventLog, jsonLine(line));
    try {
      this.disk.sync(this.layout.eventLog);
    } catch (fault) {
      this.undoAppend(fault);
    }
    this.trusted = true;
    this.remember(line);
  }

  private undoAppend(fault: unknown): never {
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
    const lines: string[] = [];
    for (const [command, { text }] of this.outcomes) if (!this.live.has(command)) lines.push(text);
    const entries = this.entries().map((entry) => jsonLine(entry.toLine()));
    const content = Buffer.concat([Buffer.from(lines.join('')), ...entries]);
    replaceDurably(this.disk, this.layout.eventLog, content);
    this.trusted = true;
  }

  private remember({ command, deadline, answer, events = [], outcome }: LogLine): void {
    if (answer !== undefined) this.live.set(command, new LogEntry(command, deadline, answer));
    const entry = this.live.get(command);
    for (const event of events) entry?.add(event);
    if (outcome === undefined) return;
    if (entry) entry.outcome = outcome;
    if (outcome === 'setAside') this.live.delete(command);
    const text = `${JSON.stringify({ command, deadline, outcome })}\n`;
    this.outcomes.set(command, { deadline, outcome, text });
  }
}

/** `damaged` are lines that cannot be read although later ones can. */
function readLog(file: string): { lines: LogLine[]; damaged: string[] } {
  // What follows the last line end was cut off while being written, and was never acted on.
  const bytes = unlessMissing(() => fs.readFileSync(file));
  const texts = bytes ? decodeLarge(bytes).split('\n').slice(0, -1) : [];
  const parsed = texts.map(parseLine);
  const end = parsed.findLastIndex(Boolean);
  return {
    lines: parsed.filter((line) => line !== undefined),
    damaged: texts.filter((_, index) => index < end && !parsed[index]),
  };
}

function parseLine(text: string): LogLine | undefined {
  try {
    const line = JSON.parse(text) as LogLine;
    const events: unknown = line.events ?? [];
    const eventsFit = Array.isArray(events) && events.every(Boolean);
    const fits = typeof line.command === 'string' && typeof line.deadline === 'number';
    return fits && eventsFit ? line : undefined;
  } catch {
    return undefined;
  }
}
