import { stripVTControlCharacters } from 'node:util';
import { paint } from './colour';

/** Columns two spaces apart. The cells must already be safe to print. */
export function table(headings: string[], rows: string[][]): string {
  const all = [headings.map((heading) => paint('dim', heading)), ...rows];
  const width = (cell = ''): number => stripVTControlCharacters(cell).length;
  const widths = headings.map((_, column) =>
    all.reduce((widest, row) => Math.max(widest, width(row[column])), 0),
  );
  const padded = (cell: string, column: number): string =>
    cell + ' '.repeat((widths[column] ?? 0) - width(cell));
  return all.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

const SECONDS_IN = { day: 86_400, hour: 3600, minute: 60 };

/** "3 hours ago", or "in 5 minutes". */
export function relativeTime(timestamp: string): string {
  const seconds = (Date.parse(timestamp) - Date.now()) / 1000;
  const unit = Object.entries(SECONDS_IN).find(([, size]) => Math.abs(seconds) >= size);
  if (!unit) return seconds > 0 ? 'in a moment' : 'just now';
  const span = count(Math.round(Math.abs(seconds) / unit[1]), unit[0]);
  return seconds > 0 ? `in ${span}` : `${span} ago`;
}
