import { diffWordsWithSpace } from 'diff';
import type { ChangeDetail } from '#proposals';
import { inColour, paint } from '../terminal/colour';
import { visibleText } from '../terminal/visible';

/** For the word-level highlights of one diff. The lines are shown whole regardless. */
const HIGHLIGHT_BUDGET_MS = 300;

/** The hunks of the unified diff. On a terminal, the words that changed stand out. */
export function describeDiff(change: Pick<ChangeDetail, 'diff' | 'before' | 'after'>): string {
  const { diff, before, after } = change;
  const start = diff.search(/^@@ /m);
  if (start < 0) return '';
  // Carriage returns are spelled out, unless every line of the note ends in CRLF.
  const allCrlf = [before, after].every((text) => !/(?<!\r)\n/.test(text ?? ''));
  const hunks = allCrlf ? diff.slice(start).replaceAll('\r\n', '\n') : diff.slice(start);
  const text = visibleText(hunks.replace(/\n$/, ''));
  return inColour() ? coloured(text.split('\n')) : text;
}

function coloured(lines: string[]): string {
  const deadline = Date.now() + HIGHLIGHT_BUDGET_MS;
  const blocks: string[] = [];
  let next = 0;
  const take = (sign: string): string[] => {
    const first = next;
    while (lines[next]?.startsWith(sign)) next++;
    return lines.slice(first, next).map((line) => line.slice(1));
  };
  while (next < lines.length) {
    const [removed, added] = [take('-'), take('+')];
    if (removed.length + added.length > 0) blocks.push(replacement(removed, added, deadline));
    const line = lines[next++];
    if (line !== undefined) blocks.push(line.startsWith('@@') ? paint('cyan', line) : line);
  }
  return blocks.join('\n');
}

function replacement(removed: string[], added: string[], deadline: number): string {
  const timeout = deadline - Date.now();
  const comparable = removed.length > 0 && added.length > 0 && timeout > 0;
  const words = comparable && diffWordsWithSpace(removed.join('\n'), added.join('\n'), { timeout });
  const marked = (lines: string[], changed: 'added' | 'removed'): string[] => {
    if (!words) return lines;
    return words
      .filter((part) => part[changed] || !(part.added || part.removed))
      .map((part) => (part[changed] ? inverted(part.value) : part.value))
      .join('')
      .split('\n');
  };
  return [
    ...marked(removed, 'removed').map((line) => paint('red', `-${line}`)),
    ...marked(added, 'added').map((line) => paint('green', `+${line}`)),
  ].join('\n');
}

function inverted(text: string): string {
  return text.replace(/[^\n]+/g, (stretch) => paint('inverse', stretch));
}
