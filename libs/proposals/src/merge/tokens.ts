import { spend } from './budget';

const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]`;
const LETTER = String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}][\p{M}\u200c\u200d]*)`;
const EMOJI_TAIL = String.raw`[\p{M}\p{Emoji_Modifier}\u{e0020}-\u{e007f}]`;

// Two halves of a URL, a date or a number, each changed by one side, make a value nobody wrote.
const WORD = new RegExp(
  [
    String.raw`\r?\n|[ \t]+`,
    String.raw`https?://[!#-&*-;=?-Z_a-z~]*[\w/=]`,
    String.raw`${LETTER}+(?:(?:['\u2019_]|(?<=\d)[-.,:/](?=\d))${LETTER}+)*`,
    String.raw`\p{Regional_Indicator}{2}`,
    String.raw`[^](?:${EMOJI_TAIL}|\u200d\p{Extended_Pictographic}?)*`,
  ].join('|'),
  'gu',
);

/** Lines, each with its line end. */
export function splitLines(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length;) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    spend(1);
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

/** Words, runs of spaces and single signs. In Chinese and Japanese each character is a word. */
export function splitWords(text: string): string[] {
  spend(text.length * 2);
  return text.match(WORD) ?? [];
}

/** The words in these tokens or lines, without white space and punctuation. */
export function wordsIn(tokens: string[]): string[] {
  return splitWords(tokens.join('')).filter(isWordy);
}

/** False for white space, rules and other punctuation, which repeat without being duplicates. */
export function isWordy(token: string): boolean {
  return /[\p{L}\p{N}]/u.test(token);
}

export function isBlank(token: string): boolean {
  return token.trim() === '';
}
