import { diffArrays } from 'diff';
import { commonEnds } from './compare';

export interface Piece {
  kind: 'same' | 'removed' | 'added';
  text: string;
}

// Scripts that are written without spaces are compared a character at a time.
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
const WORD = String.raw`${UNSPACED}\p{M}{0,4}|(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}]){1,200}`;
const WORDS = new RegExp(WORD, 'gu');
// An emoji stays whole, since its parts are other pictures or none.
const EMOJI = String.raw`[#*0-9]\uFE0F\u20E3|\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?(?:\u200D\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?){0,4}`;
const TOKENS = new RegExp(String.raw`\r\n|${EMOJI}|${WORD}|[^]`, 'gu');

const MAX_CHARACTERS = 100_000;
const MAX_EDITS = 600;
const SAMPLE = 2000;

/** One line against its new form. Past the deadline, all between the common ends is one change. */
export function compareWords(before: string, after: string, deadline: number): Piece[] {
  const [head, tail] = wholeWordEnds(before, after);
  const old = before.slice(head, before.length - tail);
  const fresh = after.slice(head, after.length - tail);
  const timeout = deadline - Date.now();
  const changes =
    timeout > 0 && old.length + fresh.length <= MAX_CHARACTERS
      ? diffArrays(tokens(old), tokens(fresh), { timeout, maxEditLength: MAX_EDITS })
      : undefined;
  const middle: Piece[] = changes?.map(({ added, removed, value }) => ({
    kind: added ? 'added' : removed ? 'removed' : 'same',
    text: value.join(''),
  })) ?? [
    { kind: 'removed', text: old },
    { kind: 'added', text: fresh },
  ];
  return intoPhrases([
    { kind: 'same', text: before.slice(0, head) },
    ...middle,
    { kind: 'same', text: before.slice(before.length - tail) },
  ]);
}

export function wordsOf(line: string): Set<string> {
  return new Set(line.slice(0, SAMPLE).toLowerCase().match(WORDS));
}

/** Whether a cut at this index would fall between the halves of a surrogate pair. */
export function splitsPair(text: string, at: number): boolean {
  return /[\uDC00-\uDFFF]/.test(text.charAt(at));
}

function tokens(text: string): string[] {
  return text.match(TOKENS) ?? [];
}

/** The common ends, drawn back to a space so that no word or CRLF is cut in two. */
function wholeWordEnds(before: string, after: string): [number, number] {
  let [head, tail] = commonEnds(before, after);
  const [nearHead, nearTail] = [Math.max(0, head - SAMPLE), Math.max(0, tail - SAMPLE)];
  while (head > nearHead && before[head - 1] !== ' ') head--;
  while (tail > nearTail && before[before.length - tail] !== ' ') tail--;
  if (head > 0 && splitsPair(before, head)) head--;
  if (tail > 0 && splitsPair(before, before.length - tail)) tail--;
  return [head, tail];
}

/** Joins changes that only a space keeps apart: one phrase for another reads better than words. */
function intoPhrases(all: Piece[]): Piece[] {
  const pieces = all.filter(({ text }) => text !== '');
  const phrases: Piece[] = [];
  let [removed, added] = ['', ''];
  const keep = (text: string): void => {
    const last = phrases.at(-1);
    if (last?.kind === 'same') last.text += text;
    else phrases.push({ kind: 'same', text });
  };
  const endPhrase = (): void => {
    const sharedSpace = removed.endsWith(' ') && added.endsWith(' ');
    if (sharedSpace) [removed, added] = [removed.slice(0, -1), added.slice(0, -1)];
    if (removed) phrases.push({ kind: 'removed', text: removed });
    if (added) phrases.push({ kind: 'added', text: added });
    if (sharedSpace) keep(' ');
    removed = added = '';
  };
  for (const [index, { kind, text }] of pieces.entries()) {
    const next = pieces[index + 1];
    const bridges = text === ' ' && (removed || added) && next && next.kind !== 'same';
    if (kind === 'same' && !bridges) {
      endPhrase();
      keep(text);
      continue;
    }
    if (kind !== 'added') removed += text;
    if (kind !== 'removed') added += text;
  }
  endPhrase();
  return phrases;
}
