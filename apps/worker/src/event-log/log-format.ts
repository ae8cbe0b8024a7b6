import fs from 'node:fs';
import { isMissing } from '#vault';
import type { CommandId, Entry } from './entry';

/**
 * One line of the log. A command's first line has its `answer`, later ones add `events`, and the
 * last has its `outcome`. A line with only an outcome is the command's receipt.
 */
export type LogLine = CommandId & Partial<Entry>;

export function formatLine(line: LogLine): string {
  return `${JSON.stringify(line)}\n`;
}

/** `damaged` are lines that cannot be read although later ones can. */
export function readLog(file: string): { lines: LogLine[]; damaged: string[] } {
  let texts: string[];
  try {
    // What follows the last line end was cut off while being written, and was never acted on.
    texts = fs.readFileSync(file, 'utf8').split('\n').slice(0, -1);
  } catch (error) {
    if (isMissing(error)) return { lines: [], damaged: [] };
    throw error;
  }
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
