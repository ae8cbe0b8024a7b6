import type { Spend } from './budget';
import type { Edit } from './edits';
import { isBlank, isWordy, splitWords } from './tokens';

/**
 * A diff joins an insertion or deletion to a change next to it, so one that both sides made can
 * look like two edits that merely touch. Returns `edits` without the insertions that a neighbour
 * among `others` makes too. Undefined if it cannot be told whether an edit is made twice.
 */
export function dropEchoes(
  base: string[],
  edits: Edit[],
  others: Edit[],
  spend: Spend,
): Edit[] | undefined {
  const kept: Edit[] = [];
  let next = 0;
  for (const edit of edits) {
    while (next < others.length && endsBefore(others[next]!, edit)) next++;
    const verdicts = [others[next - 1], others[next]].map(
      (other) => other && compare(base, edit, other, spend),
    );
    if (verdicts.includes('echo')) continue;
    if (verdicts.includes('unclear') && !isSame(edit, others[next])) return undefined;
    kept.push(edit);
  }
  return kept;
}

function endsBefore(other: Edit, edit: Edit): boolean {
  return other.end <= edit.start && other.start < edit.end;
}

function isSame(edit: Edit, other: Edit | undefined): boolean {
  return edit.start === other?.start && edit.end === other.end;
}

function compare(base: string[], edit: Edit, other: Edit, spend: Spend): 'echo' | 'unclear' | null {
  const inserts = edit.start === edit.end;
  const otherIsFirst = endsBefore(other, edit);
  if ((!inserts && edit.tokens.length > 0) || !(otherIsFirst || endsBefore(edit, other)))
    return null;

  const own = inserts ? edit.tokens : base.slice(edit.start, edit.end);
  const gap = otherIsFirst ? base.slice(other.end, edit.start) : base.slice(edit.end, other.start);
  const removed = base.slice(other.start, other.end);
  spend(own.length * 4 + gap.length + removed.length + other.tokens.length);
  const [inOwn, wordy] = [new Set(own), own.some(isWordy)];
  if (!gap.every((token) => inOwn.has(token) || (wordy && !isWordy(token)))) return null;
  if (!inserts) return gains(own, removed, other.tokens, spend) ? 'unclear' : null;
  if (!gains(own, other.tokens, removed, spend)) return null;

  const [run, written] = [own, other.tokens].map(spell) as [string, string];
  const atTheJoint = otherIsFirst ? written.endsWith(run) : written.startsWith(run);
  const wholeLines = own.every((token) => token.endsWith('\n')) && written.includes(run);
  return wordy && (atTheJoint || wholeLines) ? 'echo' : 'unclear';
}

function spell(tokens: string[]): string {
  return `\0${tokens.filter((token) => !isBlank(token)).join('\0')}\0`;
}

/** `to` has every word of `wanted` more often than `from`. If it has no words, every token. */
function gains(wanted: string[], to: string[], from: string[], spend: Spend): boolean {
  const wordy = wanted.some(isWordy);
  const split = (tokens: string[]): string[] =>
    wordy ? splitWords(tokens.join(''), spend).filter(isWordy) : tokens;
  const counts = new Map<string, number>();
  for (const word of split(to)) counts.set(word, (counts.get(word) ?? 0) + 1);
  for (const word of split(from)) counts.set(word, (counts.get(word) ?? 0) - 1);
  return split(wanted).every((word) => counts.get(word)! > 0);
}
