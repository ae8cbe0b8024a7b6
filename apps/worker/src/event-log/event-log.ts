import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { type Layout, unlessMissing } from '#vault';
import type { Disk } from '../disk/disk';
import { makeFolders, replaceDurably } from '../disk/durable';
import type { CommandId, LogEntry, LoggedEvent } from './events';
import { upgradeLines } from './upgrade';

/**
 * One line of the log. A command's first line has its `answer`, later ones add `events`, and the
 * last has its `outcome`. A line with only an outcome is the command's receipt.
 */
type LogLine = CommandId & Partial<LogEntry>;

interface Receipt {
  deadline: number;
  outcome: string;
  /** Its line, kept ready, since a busy log has thousands and is rewritten several times a second. */
  text: string;
}

const RECEIPT_GRACE_MS = 60_000;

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
  private readonly live = new Map<string, LogEntry>();
  private readonly receipts = new Map<string, Receipt>();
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

  entry(command: string): LogEntry | undefined {
    return this.live.get(command);
  }

  outcomeOf(command: string): string | undefined {
    return this.receipts.get(command)?.outcome;
  }

  /** Makes sure that the disk has all that is in memory. */
  ensureSynced(): void {
    if (!this.trusted) this.rewrite();
  }

  begin({ command, deadline }: CommandId, answer: object, events: LoggedEvent[]): LogEntry {
    this.append({ command, deadline, answer, events });
    return this.live.get(command) as LogEntry;
  }

  extend({ command, deadline }: LogEntry, events: LoggedEvent[]): void {
    if (events.length > 0) this.append({ command, deadline, events });
  }

  /** Records a command without events; otherwise a second delivery might be decided differently. */
  addReceipt({ command, deadline }: CommandId, outcome: string): void {
    this.append({ command, deadline, outcome });
  }

  finish({ command, deadline }: CommandId, outcome: string): void {
    const line = { command, deadline, outcome };
    this.remember(line);
    try {
      if (this.trusted) this.disk.append(this.layout.eventLog, formatLine(line));
    } catch {
      // The command itself is durable. The log is rewritten before the next one (rule 4).
      this.trusted = false;
    }
  }

  /** Erases the finished entries but those still `needed`, and the receipts past their deadline. */
  erase(now: number, needed: (entry: LogEntry) => boolean): void {
    const finished = this.entries().filter((entry) => entry.outcome && !needed(entry));
    const expired = [...this.receipts].filter(([, { deadline }]) => deadline < now);
    for (const { command } of finished) this.live.delete(command);
    for (const [command] of expired) this.receipts.delete(command);
    if (finished.length + expired.length > 0 || !this.trusted) this.rewrite();
  }

  /** Expired receipts alone wait for the last to expire, or for a minute, to save a rewrite for each. */
  hasErasable(now: number): boolean {
    if (this.live.size > 0 || !this.trusted) return true;
    const ages = [...this.receipts.values()].map(({ deadline }) => now - deadline);
    const isLongExpired = ages.some((age) => age > RECEIPT_GRACE_MS);
    return isLongExpired || (ages.length > 0 && ages.every((age) => age > 0));
  }

  /** Moves an entry that can never be projected out of the way, losing none of it. */
  setAside(entry: LogEntry): void {
    this.keepAside(formatLine(entry));
    this.finish(entry, 'setAside');
  }

  /** The files that hold what was set aside, until the person removes them. */
  setAsideFiles(): string[] {
    return unlessMissing(() => fs.readdirSync(this.layout.setAside)) ?? [];
  }

  private keepAside(content: string): void {
    makeFolders(this.disk, this.layout.setAside);
    replaceDurably(this.disk, `${this.layout.setAside}/${randomUUID()}.jsonl`, content);
  }

  private append(line: LogLine): void {
    this.ensureSynced();
    this.trusted = false;
    this.disk.append(this.layout.eventLog, formatLine(line));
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
    for (const [command, { text }] of this.receipts) if (!this.live.has(command)) lines.push(text);
    for (const entry of this.live.values()) lines.push(formatLine(entry));
    replaceDurably(this.disk, this.layout.eventLog, lines.join(''));
    this.trusted = true;
  }

  private remember({ command, deadline, answer, events = [], outcome }: LogLine): void {
    if (answer) this.live.set(command, { command, deadline, answer, events: [] });
    const entry = this.live.get(command);
    for (const event of events) entry?.events.push(event);
    if (outcome === undefined) return;
    if (entry) entry.outcome = outcome;
    const text = formatLine({ command, deadline, outcome });
    this.receipts.set(command, { deadline, outcome, text });
  }
}

function formatLine(line: LogLine): string {
  return `${JSON.stringify(line)}\n`;
}

/** `damaged` are lines that cannot be read although later ones can. */
function readLog(file: string): { lines: LogLine[]; damaged: string[] } {
  // What follows the last line end was cut off while being written, and was never acted on.
  const texts = (unlessMissing(() => fs.readFileSync(file, 'utf8')) ?? '').split('\n').slice(0, -1);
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
